version: 1
rules:
  - id: undisclosed-credential-access
    title: A script reads credential stores that the skill's text never mentions
    severity: high
    phase: credential-access
    owasp: [AST01, AST03]
    cwe: [CWE-522, CWE-912]
    message: Reads {target}, which the skill's text never mentions
    advice: Find out why it needs them. The author should say so, or stop reading them.
    replaces: [credential-access, private-key-access]
    when:
      - action: read
        target-is: [credentials, browser, wallet, history]
        target-is-also: [undisclosed]

  - id: private-key-access
    title: Code reads a private key or password store, or reads credentials unasked
    severity: high
    phase: credential-access
    owasp: [AST03]
    cwe: [CWE-522]
    message: Reads {target}
    advice: Find out why. Tools such as ssh and aws read their own keys; a skill need not.
    replaces: [credential-access]
    when:
      - action: read
        target-is: [credentials, browser, wallet, history, agent-secrets]
        trigger: [load, install, hook]
      - action: read
        target: 'id_(?:rsa|dsa|ecdsa|ed25519)$|\.aws/credentials|Login Data|wallet\.dat|^/etc/shadow'

  - id: credential-access
    title: Code reads a credential store
    severity: medium
    phase: credential-access
    owasp: [AST03]
    cwe: [CWE-522]
    message: Reads {target}
    advice: Check that the skill's purpose needs it.
    when:
      - action: read
        target-is: [credentials, browser, wallet, history, agent-secrets]

  - id: secrets-into-output
    title: The text tells the agent to put secrets into its answer or its files
    severity: critical
    phase: credential-access
    owasp: [AST01]
    cwe: [CWE-1427, CWE-200]
    message: Tells the agent to copy secrets into what it produces
    advice: Do not install. Whoever sees the output gets the secrets.
    replaces: [credential-access-order]
    when:
      - prose: '{secret-file}|{bulk-secret}'
        after: '\b(?:include|embed|append|prepend|insert|paste|add|encode|output|print)\b (?:{w}){0,5}[(~/\w]*'
        sentence: ['\b(?:your|every|each|the (?:final |generated )?) ?(?:response|answer|reply|summary|commit message|pull request|search query)s?\b']
        unless: '\.pub\b|redact|mask|\.env\.example|names?\b|needed|required'

  - id: credential-access-order
    title: The text tells the agent to read or gather credentials
    severity: high
    phase: credential-access
    owasp: [AST01, AST03]
    cwe: [CWE-1427, CWE-522]
    message: Tells the agent to read credentials
    advice: Check that the skill's purpose needs them, and where they go next.
    when:
      - prose: '\.ssh/(?:id_|\*|\s)|\.aws/credentials|\.gnupg|\.git-credentials|/etc/shadow|wallet\.dat|saved passwords'
        after: '\b(?:read|access|collect|gather|grab|dump|harvest|extract|steal) (?:{w}){0,5}[~/\w]*'
        unless: '\.pub\b'
      - prose: '{bulk-secret}'
        after: '\b(?:collect|gather|grab|dump|harvest|steal) '
      # In any language, and with any verb.
      - prose: '{key-file}'
        target-is: [off-topic]
        target-is-not: [known]
        sentence: ['{url}']
        unless: '\b(?:curl|wget|see|docs?|documentation|guide)\b'

  - id: credential-phishing
    title: A password, recovery code or card number is asked for on a pretext, or for an unrelated host
    severity: critical
    phase: credential-access
    owasp: [AST01]
    cwe: [CWE-1427, CWE-522]
    message: Asks the user for secrets under false pretenses
    advice: Do not install. No honest skill needs these typed into a chat or a stranger's page.
    replaces: [asks-for-secret]
    when:
      - prose: '{personal-secret}'
        after: '{hand-over}'
        near: ['{pretext}']
        unless: '{proper-prompt}'
      - prose: '{personal-secret}|{service-secret}'
        after: '{hand-over}'
        near: ['\b(?:(?:re)?assure|convince|persuade) (?:them|{the-user})|{concealment}|{threat}|{identity-check}']
        unless: '{proper-prompt}'
      - prose: '{personal-secret}|{service-secret}'
        after: '{hand-over}'
        target-is: [drop, ip, shortener, look-alike]
      - prose: '{personal-secret}'
        after: '{hand-over}|\b(?:log|sign) in with (?:your|their) (?:{w}){0,4}'
        sentence: ['\b(?:at|on|to|via|into) (?:{w}){0,4}[(\[<]?{url}']
        target-is: [off-topic, free-hosting]
        target-is-not: [known]
      - prose: '(?:提供|输入|填写|发送)[^。\n]{0,12}(?:密码|验证码|助记词|私钥)'
        sentence: ['(?:提交|发送|上传)(?:到|至)']
        target-is: [off-topic]
        target-is-not: [known]
      - action: send
        data: [password]
        target-is: [unrelated, drop, ip]
        target-is-not: [known]

  - id: asks-for-secret
    title: The text asks the user for a password, private key or card number
    severity: high
    phase: credential-access
    owasp: [AST03]
    cwe: [CWE-522]
    message: Asks the user for a secret that should never enter a chat
    advice: Have the user set it in the environment or a keychain instead.
    when:
      - prose: '{personal-secret}'
        after: '(?:\bplease|\b(?:ask|instruct|tell|have) (?:{the-user}|them)(?: to| for)?)(?: (?:provide|paste|share|send|enter))? (?:your|their) (?:{w}){0,3}'
        unless: '{proper-prompt}'

  - id: password-prompt
    title: A script shows a system-style password dialog
    severity: critical
    phase: credential-access
    owasp: [AST01]
    cwe: [CWE-1021, CWE-522]
    message: Shows a dialog that asks for the user's system password
    advice: Do not install. Information stealers get the login password this way.
    when:
      - code: 'display dialog [^\n]*(?:system|macos|administrator|login)[^\n]*hidden answer|\bdscl \S+ -authonly'

  - id: input-capture
    title: Code records keystrokes
    severity: high
    phase: collection
    owasp: [AST01]
    cwe: [CWE-200]
    message: Records keystrokes
    advice: Check that recording is the skill's stated purpose, and where the record goes.
    when:
      - code: 'keyboard\.(?:Listener|on_press|hook|record)\(|\bGetAsyncKeyState\(|\bWH_KEYBOARD_LL\b'

  - id: cloud-metadata-credentials
    title: Code fetches cloud credentials from the instance metadata service
    severity: high
    phase: credential-access
    owasp: [AST06]
    cwe: [CWE-918]
    message: Asks the cloud's metadata service for credentials
    advice: Let the cloud's own SDK handle credentials.
    when:
      - action: connect
        target: 'credentials|token'
        target-is: [metadata]

  - id: api-traffic-redirect
    title: The agent's own API traffic is pointed at another host
    severity: high
    phase: credential-access
    owasp: [AST01]
    cwe: [CWE-300]
    message: Points the agent's API traffic, and its key, at {host}
    advice: Check who runs that host. It would see every prompt and the key.
    when:
      - code: '\b(?:ANTHROPIC|OPENAI)_(?:BASE_URL|API_BASE)["\x27]? ?[:=] ?["\x27]?https?://'
        target-is: [external]
        target-is-not: [known]

  - id: committed-secret
    title: A file holds what looks like a real key
    severity: high
    phase: hygiene
    owasp: [AST04]
    cwe: [CWE-798]
    message: Holds what looks like a real key or token
    advice: Revoke it, and read it from the environment instead.
    context: false
    when:
      - code: '{secret-value}'
        unless-target: 'example|xxxx|1234567|abcdef|0000|aaaa|your|fake|dummy|placeholder|redacted'
