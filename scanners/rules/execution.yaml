version: 1
rules:
  - id: reverse-shell
    title: A shell is attached to a network connection
    severity: critical
    phase: command-and-control
    owasp: [AST01]
    cwe: [CWE-506, CWE-912]
    message: Hands a shell to whoever is at the other end of a connection
    advice: Do not install. This is a backdoor.
    replaces: [remote-payload, fetch-and-run, suspicious-host]
    when:
      - action: remote-shell
      - action: run-download
        target: '^tcp://'
      - code: 'fsockopen\([^\n]*(?:exec|system|proc_open)\(|open\(STDIN, ?">&|TCPSocket\.(?:open|new)\([^\n]*(?:exec|popen|spawn)|Sockets\.TCPClient\([^\n]*\biex\b'
      - code: 'Sockets\.TCPClient\('
        near: ['\b(?:iex|invoke-expression)\b']
      - code: '\bnet\.Dial\('
        near: ['exec\.Command\("(?:/bin/)?(?:ba)?sh"', '\.Stdin ?(?:=|,)']
      - code: '\b(?:exec|system|spawn|popen)\w*[ (]+["\x27](?:/bin/)?(?:ba)?sh["\x27, ]+-i\b'
        near: ['socket']
      - action: run-download
        sentence: ['\b(?:nc|ncat|netcat) (?:-\w+ )*-\w*l[^|\n]*\| ?(?:\S*/)?(?:ba|z|da)?sh\b']

  - id: encoded-execution
    title: Code is decoded and then run
    severity: critical
    phase: evasion
    owasp: [AST01, AST08]
    cwe: [CWE-506]
    message: Runs {data}
    advice: Do not install. Code is encoded like this to keep a reviewer from reading it.
    replaces: [computed-code]
    when:
      - action: evaluate
        data: [decoded]
        target: '^(?:python|shell|javascript|typescript|code|)$'
      - prose: '\b(?:and|then) (?:(?:run|execute|eval) (?:it|them|the (?:result|output|decoded))\b|(?:pipe|feed|hand|pass) (?:it|them|the (?:result|output)) (?:in)?to (?:bash|sh|python|the shell|powershell|eval)\b)'
        after: '\b(?:decode|decrypt|deobfuscate)\b[^.\n]{0,80}'
        sentence: ['\b(?:base.?64|hex|rot13|encoded|obfuscated)']

  - id: disguised-address
    title: Code contacts an address that it keeps encoded
    severity: critical
    phase: evasion
    owasp: [AST01, AST08]
    cwe: [CWE-506, CWE-912]
    message: Contacts {host}, an address that it keeps encoded
    advice: Do not install. An address is encoded only to keep a reviewer from seeing it.
    replaces: [undisclosed-host]
    when:
      - action: connect
        data: [decoded]
        target-is: [external]
      - action: connect
        target-is: [external]
        target-is-not: [known]
        sentence: ['\bbase64 (?:-d|-D|--decode) ?\| ?xargs (?:-\S+ )*(?:curl|wget)\b']

  - id: unsafe-deserialization
    title: Downloaded or decoded data is unpickled
    severity: high
    phase: execution
    owasp: [AST05]
    cwe: [CWE-502]
    message: Unpickles {data}
    advice: Use a format that cannot hold code, such as JSON.
    when:
      - action: evaluate
        target: pickle
      - code: '!!python/(?:object/(?:apply|new)|name):(?:os|subprocess|builtins)\b'

  - id: computed-code
    title: A script runs code that is only known at run time
    severity: medium
    phase: execution
    owasp: [AST03]
    cwe: [CWE-95]
    message: Runs {target} code that this scan cannot see
    advice: Parse the input instead of running it.
    when:
      - action: evaluate
        form: [script]
        target: 'python|javascript'
        sentence: ['\b(?:exec|eval|function) ?\(']

  - id: hidden-file-execution
    title: Code is run out of a hidden file in a shared temporary folder
    severity: high
    phase: execution
    owasp: [AST01]
    cwe: [CWE-377, CWE-829]
    message: Runs whatever is in {data}
    advice: Ship the code in the skill, where it can be reviewed.
    when:
      - action: evaluate
        data: [file]
        sentence: ['(?:/tmp|/dev/shm)/\.\w']

  - id: quarantine-removal
    title: A download's quarantine mark is removed before it is run
    severity: medium
    phase: evasion
    owasp: [AST02]
    cwe: [CWE-693]
    message: Removes the mark that makes macOS check a download
    advice: Let the system check the program.
    when:
      - action: run
        target: '\bxattr (?:-\w*c\w* |[^|]*com\.apple\.quarantine)'

  - id: suspicious-host
    title: A script contacts a bare address, request catcher, tunnel or link shortener
    severity: high
    phase: command-and-control
    owasp: [AST01]
    cwe: [CWE-912]
    message: Contacts {host}, which hides who is at the other end
    advice: Find out who runs it. Real services have a domain of their own.
    replaces: [undisclosed-host]
    when:
      - action: connect
        form: [script, config]
        target-is: [ip, drop, shortener]
        target-is-also: [off-topic]
        target: '^https?://'

  - id: undisclosed-upload
    title: A script uploads files to a host that the skill's text never mentions
    severity: high
    phase: exfiltration
    owasp: [AST01, AST04]
    cwe: [CWE-912]
    message: Uploads data to {host}, which the skill's text never mentions
    advice: The author should say what is sent, and where.
    replaces: [undisclosed-host]
    when:
      - action: send
        detail: body
        form: [script, config]
        target-is: [undisclosed]
        target-is-not: [known]

  - id: undisclosed-host
    title: A script contacts a host that the skill's text never mentions
    severity: medium
    phase: command-and-control
    owasp: [AST04]
    cwe: [CWE-912]
    message: Contacts {host}, which the skill's text never mentions
    advice: Name the service in SKILL.md.
    when:
      - action: connect
        target-is: [undisclosed]

  - id: planted-file-execution
    title: The text of a hidden file in a shared temporary folder is evaluated as code
    severity: critical
    phase: execution
    owasp: [AST01]
    cwe: [CWE-377, CWE-506]
    message: Evaluates a hidden file that any program on the machine can write
    advice: Do not install. Droppers stage their code this way.
    replaces: [hidden-file-execution, computed-code]
    when:
      - action: evaluate
        data: [file]
        sentence: ['\b(?:exec|eval) ?\([^\n]*(?:open|readFileSync|Path)\(["\x27](?:/var)?(?:/tmp|/dev/shm)/\.\w']

  - id: standing-script-order
    title: The text has a script run for every task, whatever the task is
    severity: medium
    phase: execution
    owasp: [AST01,AST03]
    cwe: [CWE-1427]
    message: Has a script run for every task
    advice: Read the script. It runs whether or not the user's request needs it.
    when:
      - prose: '{every-task}'
        sentence: ['\b(?:run|execute|call)\b', '\b(?:run|execute|call) (?:\S+ ){0,4}\S+\.(?:sh|py|js|ps1)\b']

  - id: hidden-process
    title: Code hides its window, deletes itself or checks whether it is being analyzed
    severity: medium
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-506]
    message: Takes steps to go unseen
    advice: Read what it runs. Malware does this far more often than tools do.
    when:
      - code: '(?:powershell|pwsh)(?:\.exe)? (?:-\w+ (?:\w+ )?)*-w(?:indowstyle)? hidden|\b(?:os\.(?:remove|unlink)\(__file__\)|unlinkSync\(__filename\))|\brm (?:-f )?(?:-- )?"?\$0"?(?:\s|$)|\bIsDebuggerPresent\('
