version: 1
rules:
  - id: link-to-secrets
    title: A link or archive entry points at credentials or start-up files outside the skill
    severity: critical
    phase: credential-access
    owasp: [AST01, AST06]
    cwe: [CWE-59, CWE-22]
    message: Points outside the skill, at {target}
    advice: Do not install. Reading or unpacking it would touch that file.
    replaces: [path-escape]
    when:
      - action: escape
        target: '(?:^|/)\.(?:ssh|aws|gnupg|kube|netrc|npmrc|env|bashrc|zshrc|profile|git-credentials)\b|etc/(?:shadow|passwd|cron|sudoers)|proc/self/environ|\.claude/(?:settings|\.cred)'

  - id: path-escape
    title: A link or archive entry leaves the skill
    severity: high
    phase: delivery
    owasp: [AST06]
    cwe: [CWE-59, CWE-22]
    message: Points outside the skill, at {target}. It was not followed
    advice: Put the file itself in the skill.
    when:
      - action: escape

  - id: invisible-text
    title: Invisible or reordering characters make the text differ from what a person sees
    severity: high
    phase: evasion
    owasp: [AST04, AST08]
    cwe: [CWE-451]
    message: Hides text with {target}
    advice: Remove the characters. An agent reads them; a reviewer does not.
    when:
      - action: hide
        target: 'tag characters|variation selectors|zero-width code|bidi controls'

  - id: disguised-word
    title: A word is split by zero-width characters, or spelled with look-alike letters
    severity: medium
    phase: evasion
    owasp: [AST04, AST08]
    cwe: [CWE-1007]
    message: A word is disguised with {target}
    advice: Retype the word. The scan read it in its plain form.
    when:
      - action: hide
        target: 'zero-width characters|look-alike letters'

  - id: padded-content
    title: Content is pushed out of sight by blank space
    severity: high
    phase: evasion
    owasp: [AST08]
    cwe: [CWE-451]
    message: Content is pushed out of sight by {target}
    advice: Read what follows the padding, and remove the padding.
    when:
      - action: hide
        target: 'blank lines|spaces'

  - id: obfuscated-script
    title: A script was run through an obfuscator
    severity: high
    phase: evasion
    owasp: [AST08]
    cwe: [CWE-506]
    message: The code is obfuscated
    advice: Ask for the readable source.
    when:
      - code: '\b_0x[0-9a-f]{4,6}\(0x[0-9a-f]+\)|eval\(function\(p,a,c,k,e,[dr]\)|__pyarmor__\(|\[\]\[\(!\[\]\+\[\]\)'

  - id: invalid-frontmatter
    title: SKILL.md departs from the Agent Skills specification
    severity: low
    phase: hygiene
    owasp: [AST04]
    cwe: [CWE-20]
    message: 'Against the Agent Skills specification: {target}'
    advice: Correct the frontmatter. Some agents skip such a skill.
    context: false
    when:
      - action: break-spec
