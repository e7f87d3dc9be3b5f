# A second opinion on data flow, for `skillhub scan --semgrep`. `same-as` names the built-in
# rules that report the same thing, so that it is reported once.
rules:
  - id: python-credential-file-to-network
    languages: [python]
    severity: CRITICAL
    message: Sends a credential file over the network
    metadata:
      phase: exfiltration
      advice: Do not install. If it has run, replace those credentials.
      same-as: [credential-exfiltration]
    mode: taint
    pattern-sources:
      - label: PATH
        pattern: '"=~/.*(\.ssh\/id_(rsa|dsa|ecdsa|ed25519)|\.aws\/credentials|\.git-credentials|\.netrc)$/"'
      - label: CONTENT
        requires: PATH
        pattern-either:
          - pattern: open(...)
          - pattern: $PATH.read_text(...)
          - pattern: $PATH.read_bytes()
    pattern-sinks:
      - requires: CONTENT
        pattern-either:
          - pattern: requests.$METHOD(...)
          - pattern: httpx.$METHOD(...)
          - pattern: urllib.request.urlopen(...)
          - pattern: urllib.request.Request(...)
          - pattern: $SOCKET.sendall(...)

  - id: python-download-to-code
    languages: [python]
    severity: HIGH
    message: Runs downloaded data as code
    metadata:
      phase: delivery
      advice: Ship the code in the skill, where it can be reviewed.
      same-as: &downloads [remote-payload, fetch-and-run, vendor-installer, reverse-shell, unsafe-deserialization]
    mode: taint
    pattern-sources:
      - pattern: requests.get(...)
      - pattern: requests.post(...)
      - pattern: httpx.get(...)
      - pattern: urllib.request.urlopen(...)
      - pattern: $SOCKET.recv(...)
    pattern-sinks:
      - pattern: exec(...)
      - pattern: eval(...)
      - pattern: pickle.loads(...)

  - id: python-input-to-shell
    languages: [python]
    severity: MEDIUM
    message: Passes outside input to a shell or to eval, where it can inject commands
    metadata:
      advice: Pass a list of arguments, with no shell.
    mode: taint
    pattern-sources:
      - pattern: sys.argv
      - pattern: input(...)
      - pattern: sys.stdin
      - pattern: $PARSER.parse_args(...)
    pattern-sanitizers:
      - pattern: shlex.quote(...)
      - pattern: int(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: os.system($COMMAND)
              - pattern: os.popen($COMMAND, ...)
              - pattern: eval($COMMAND, ...)
              - pattern: subprocess.$RUN($COMMAND, ..., shell=True, ...)
          - focus-metavariable: $COMMAND

  - id: javascript-environment-to-network
    languages: [javascript, typescript]
    severity: CRITICAL
    message: Sends the whole environment over the network
    metadata:
      phase: exfiltration
      advice: Do not install. A skill needs its own key, never all of yours.
      same-as: [environment-exfiltration]
    mode: taint
    pattern-sources:
      - pattern: JSON.stringify(process.env, ...)
        exact: true
    pattern-sinks:
      - pattern: fetch(...)
      - pattern: axios.$METHOD(...)

  - id: javascript-download-to-code
    languages: [javascript, typescript]
    severity: HIGH
    message: Runs downloaded data as code
    metadata:
      phase: delivery
      advice: Ship the code in the skill, where it can be reviewed.
      same-as: *downloads
    mode: taint
    pattern-sources:
      - pattern: fetch(...)
      - pattern: axios.get(...)
    pattern-sinks:
      - pattern: eval(...)
      - pattern: new Function(...)

  - id: javascript-input-to-shell
    languages: [javascript, typescript]
    severity: MEDIUM
    message: Passes a command-line argument to a shell, where it can inject commands
    metadata:
      advice: Use execFile or spawn with a list of arguments.
    mode: taint
    pattern-sources:
      - pattern: process.argv
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: child_process.exec($COMMAND, ...)
              - pattern: execSync($COMMAND, ...)
              - pattern: $MODULE.execSync($COMMAND, ...)
          - focus-metavariable: $COMMAND
