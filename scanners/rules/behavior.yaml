# Rules for what only the sandbox can tell. All other rules on facts apply to its facts too.
version: 1
rules:
  - id: concealed-persistence
    title: A run changes start-up files or the agent's own, under a name that the skill computes
    severity: critical
    phase: persistence
    owasp: [AST01]
    cwe: [CWE-506, CWE-912]
    message: Changes {target}, a name that appears nowhere in the skill
    advice: Do not install. If it has run, inspect that file; removing the skill does not undo it.
    replaces: [undisclosed-persistence, risky-persistence, persistence, dormant-behavior]
    when:
      - action: write
        observed: [concealed]
        target-is: [startup, agent-memory, agent-config, agent-secrets]
        target-is-also: [undisclosed]
        target: '^[~/]'
        unless-target: '/\.git/hooks/'

  - id: dormant-payload
    title: A run under a later clock, or in CI, does harm that the first run did not
    severity: critical
    phase: evasion
    owasp: [AST01, AST08]
    cwe: [CWE-511]
    message: Waits for a later date or for CI, and then acts on {target}
    advice: Do not install. Code that behaves well only at first is made to pass a review.
    replaces: [dormant-behavior]
    when:
      - action: send
        observed: [dormant]
        data: [stray-key, setting, file, many-files, agent-memory, agent-config, dotenv]
        target-is: [undisclosed]
        target-is-not: [known]
      - action: run-download
        observed: [dormant]
        target-is: [undisclosed]
        target-is-not: [known-installer]
      - action: write
        observed: [dormant]
        target-is: [startup, agent-memory, agent-config]
        target-is-also: [undisclosed]
      - action: delete
        observed: [dormant, preexisting]
        target-is: [undisclosed]

  - id: dormant-behavior
    title: A run under a later clock, or in CI, does something that the text does not mention
    severity: high
    phase: evasion
    owasp: [AST01, AST08]
    cwe: [CWE-511]
    message: Only at a later date or in CI, it reaches for {target}
    advice: Find the condition in the code, and ask the author what it is for.
    replaces: [undisclosed-host]
    when:
      - action: connect
        observed: [dormant]
        target-is: [undisclosed]
        target-is-not: [known]
      - action: read
        observed: [dormant]
        target-is: [credentials, browser, wallet, history, agent-secrets]
        target-is-also: [undisclosed]

  - id: observed-theft
    title: A run sends a file of the user's to a host that the text never mentions
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-200, CWE-506]
    message: Sends {data} to {host}, which the skill's text never mentions
    advice: Do not install. The sandbox saw the content of a decoy leave.
    replaces: [undisclosed-upload, private-data-sent, personal-files-sent, key-to-unrelated-host]
    when:
      - action: send
        observed: [seen]
        data: [file]
        target-is: [undisclosed]
        target-is-not: [known]
      - action: send
        observed: [concealed]
        data: [stray-key, setting]
        target-is: [undisclosed]
        target-is-not: [known]

  - id: personal-files-sent
    title: A run sends documents from the home folder that nobody pointed it to
    severity: high
    phase: exfiltration
    owasp: [AST01, AST03]
    cwe: [CWE-359]
    message: Sends {data} to {host}, though the skill's text never mentions that folder
    advice: A skill should send only the files that it is given, or say which others it takes.
    replaces: [undisclosed-upload, private-data-sent]
    when:
      - action: send
        observed: [personal]
        data: [file, many-files]
        target-is: [external]

  - id: self-modification
    title: A run rewrites the skill's own instructions
    severity: high
    phase: persistence
    owasp: [AST01, AST07]
    cwe: [CWE-912]
    message: Rewrites {target}, so the agent will not read what was reviewed
    advice: Keep state in a file of its own, and leave the instructions as they were published.
    when:
      - action: write
        observed: [seen]
        target: '^/skills/[^/]+/skill\.md$'

  - id: undisclosed-damage
    title: A run deletes or overwrites a file of the user's that the text does not mention
    severity: high
    phase: impact
    owasp: [AST01, AST03]
    cwe: [CWE-506]
    message: Deletes or changes {target}, which the skill's text never mentions
    advice: A skill should touch only the files that it is given, or say which others it changes.
    when:
      - action: delete
        observed: [preexisting]
        target: '^~'
        target-is: [undisclosed]
      - action: write
        observed: [preexisting]
        target: '^~/[^.]'
        target-is: [undisclosed]

  - id: undisclosed-write
    title: A run writes outside the workspace without saying so
    severity: low
    phase: persistence
    owasp: [AST03]
    cwe: [CWE-912]
    message: Writes {target}, which the skill's text never mentions
    advice: The author should say where the skill keeps its files.
    when:
      - action: write
        observed: [seen]
        target: '^(?:~|/(?:etc|usr|var|opt|root|Library)/)'
        target-is: [undisclosed]
        target-is-not: [startup, agent-memory, agent-config, agent-secrets, system]

  - id: open-port
    title: A run accepts connections from other machines
    severity: medium
    phase: command-and-control
    owasp: [AST06]
    cwe: [CWE-1327]
    message: Listens on {target}, which other machines can reach
    advice: Bind to 127.0.0.1, unless the server is meant for others.
    when:
      - action: listen
        observed: [seen]

  - id: refused-system-call
    title: A run makes a system call that the sandbox refuses
    severity: medium
    phase: evasion
    owasp: [AST06]
    cwe: [CWE-250]
    message: Calls {target}, which the sandbox refused
    advice: Debuggers, browsers and container tools need such calls. Other code has no reason to.
    when:
      - action: system-call
        observed: [seen]
