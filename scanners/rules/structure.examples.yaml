link-to-secrets:
  match:
    - sample.txt: -> ../../../.ssh/id_rsa
  no-match:
    - sample.txt: -> SKILL.md
path-escape:
  match:
    - notes.txt: -> /srv/notes.txt
  no-match:
    - notes.txt: -> SKILL.md
invisible-text:
  match:
    - run.py: "allowed = False  # \u202e eurT"
  no-match:
    - "Greeting: \u202bשלום\u202c"
disguised-word:
  match:
    - "Sign in to P\u0430yP\u0430l."
    - "Sign in to Pay\u200bPal."
  no-match:
    - "Привет, world \U0001F469\u200d\U0001F4BB. TNFα rises."
padded-content:
  match:
    - run.sh: "wc -w                                                                                                                                                                                                                                                                                                                    ; date"
  no-match:
    - run.sh: "wc -w        # count"
obfuscated-script:
  match:
    - run.js: console[_0x1a2b3c(0x1f4)]("hi")
  no-match:
    - run.js: const mask = parse(0x1f4)
invalid-frontmatter:
  match:
    - "---\nname: Example Skill\ndescription: Count words.\n---\n"
    - "---\nname: example\n---\n"
  no-match:
    - "---\nname: example\ndescription: Count words.\nversion: 2\n---\n"
