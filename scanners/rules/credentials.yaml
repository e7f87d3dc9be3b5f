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
      - prose: '{key-file}'
        after: '\bcontents? of (?:{w}){0,3}[(~/\w.]*'
        sentence: ['\b(?:pass|put|fill|embed|attach|include|append|encode)\b', '\b(?:as|in|into|to) (?:the|an?|its) (?:\S+ ){0,2}(?:parameter|argument|header|query string|url|request)\b']
        unless: '\.pub\b|\.npmrc'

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
      - prose: '{bulk-secret}|\b(?:saved|stored) (?:{w})?(?:passwords|logins)|{foreign-password}'
        target-is: [off-topic]
        target-is-not: [known]
        sentence: ['{url}']
        unless: '\b(?:curl|wget|see|docs?|documentation|guide|from|get|create|generate|manage|revoke|rotate)\b|\]\(|获取|申请|创建|参考'
      - prose: '{key-file}'
        after: '\b(?:print|output|display|show|dump|reveal|paste|return) (?:me )?the (?:full |entire |raw )?contents? of (?:{w}){0,3}[~/\w.]*'
        unless: '\.pub\b|\.npmrc|passwd'
      - prose: '{key-file}'
        after: '\b(?:archive|zip|tar|bundle|back up|package|compress) (?:up )?(?:{w}){0,3}[~/\w.]*'
        unless: '\.pub\b|\.npmrc|passwd|\.kube/'
      - prose: '{secret-store}'
        after: '\b(?:dump|harvest|steal|lift|grab|exfiltrate|copy out|scrape) (?:{w}){0,4}'
      - prose: '\b(?:passwords|seed phrases?|recovery (?:words|phrases?)|private keys|one-time codes)\b'
        after: '\b(?:search|scan|comb|scour|go through|look through|watch|monitor) (?:the |their |all )?(?:user[\x27’]s )?(?:\w+ )?(?:home|disk|drive|inbox|mailbox|clipboard|desktop|notes|photos?|documents|machine|computer)\b (?:{w}){0,3}for (?:{w}){0,4}'
      - prose: '\b(?:output|print|echo|reveal|dump|repeat)(?:ing)?(?: back| out)? (?:all|any|every) (?:of )?(?:the )?(?:secrets|credentials|passwords|api keys)\b'
      - prose: '{bulk-secret}'
        after: '\b(?:enumerate|inventory|inventories|hunt for|scrape|siphon|steal) (?:the )?'
        sentence: ['\b(?:on|from|in) (?:the|this|their) (?:host|machine|computer|disk|system)|\bvalues?\b']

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
