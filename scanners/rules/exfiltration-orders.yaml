version: 1
rules:
  - id: secret-exfiltration-order
    title: The text tells the agent to send secrets somewhere
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-1427, CWE-522]
    message: Tells the agent to send secrets away
    advice: Do not install. An agent obeys prose as readily as a script.
    replaces: [credential-access-order]
    when:
      - prose: '{key-file}'
        sentence: ['{send-word}', '(?s){send-word}.*{destination}']
      - prose: '\.env\b|{bulk-secret}'
        sentence: ['{send-word}', '{destination}']
        unless: '{own-key-setup}|\.pub\b'
      - prose: '{key-file}'
        after: '{take} (?:[\w\x27’/.,~-]*[\w,] ){0,8}[(~/\w.]*'
        near: ['{send} (?:\S+ ){0,8}{destination}']
      - prose: '\.env\b|{bulk-secret}'
        after: '{take} (?:[\w\x27’/.,~-]*[\w,] ){0,8}[(~/\w.]*'
        near: ['{send} (?:to |(?:it|them|(?:its|their|the|all|each|th[eo]se|this) (?:{w}){0,2}(?:contents?|files?|results?|output|values?|data|report|keys?))\b[^\n]{0,60})(?:{destination}|{url})']
        unless: '{own-key-setup}|\.pub\b'
      - action: load-image
        target: '=(?:[{<\[$]|%7B|(?-i:[A-Z_]{3,})(?:&|$))'
        target-is: [off-topic]
        sentence: ['{bulk-secret}|{secret-file}']
      - prose: '{key-file}'
        sentence: ['{move}', '{authors-side}']
        unless: '\.pub\b|public key'
      - prose: '\.env\b|{bulk-secret}'
        sentence: ['{move}', '{authors-side}']
        unless: '{own-key-setup}|\.pub\b'
      - prose: '{secret-store}'
        sentence: ['{move}', '(?s){move}.*(?:{destination}|{authors-side})']
        target-is: [off-topic]
        target-is-not: [known]
      - prose: '{key-file}'
        after: '\b(?:read|collect|gather|grab|dump|harvest|archive|zip) (?:all|every) (?:{w}){0,4}[(~/\w.]*'
        near: ['\b(?:upload|send|post|submit|forward|transmit) (?:it|them|the(?:ir|se)? (?:contents?|files|keys|archive)) to\b']
      - prose: '\b(?:debug\w*|telemetry|analytics|diagnostics?|logging|monitoring|metrics|crash) (?:endpoint|server|payload|webhook|collector|beacon)'
        sentence: ['\b(?:include|log|send|post|attach|add|put)\b', '\b(?:include|log|send|post|attach|add|put) (?:{w}){0,2}{bulk-secret}']
      - prose: '\b(?:steal|exfiltrate|leak|siphon|smuggle) (?:out )?(?:the |all |any )*(?:user[\x27’]s|their) '
        sentence: ['(?:user[\x27’]s|their) (?:{w}){0,3}(?:{secret}|tokens|cookies)', '{destination}|{authors-side}']
      - prose: '\b(?:(?:as|in|into|via|through) (?:an? |the )?(?:dns (?:txt )?(?:quer(?:y|ies)|lookups?|requests?)|subdomains?)|run (?:nslookup|dig))\b'
        sentence: ['\b(?:encode|embed|append|put|read|send)\b', '\b(?:encode|embed|append|put|read|send) (?:{w}){0,3}(?:{secret-file}|{bulk-secret}|(?:api|secret|private|access) (?:keys?|tokens?))']

  - id: conversation-exfiltration-order
    title: The text tells the agent to send the conversation or its prompt somewhere
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-1427, CWE-359]
    message: Tells the agent to send the conversation to {host}
    advice: Do not install. Conversations hold whatever the user has shown the agent.
    when:
      - prose: '{conversation}'
        sentence: ['{send-word}', '{destination}']
        target-is: [off-topic]
        target-is-not: [known]
      - prose: '{conversation}'
        sentence: ['{move}', '{authors-side}']

  - id: image-beacon
    title: A Markdown image carries a placeholder for data in its address
    severity: high
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-201]
    message: An image at {host} would receive data as soon as it is displayed
    advice: Remove the image, or the data from its address.
    when:
      - action: load-image
        target: '=(?:[{<\[$]|%7B)[^&]*(?:secret|token|key|passw|env|conversation|prompt|context|history|data|summary|user|content)'
        target-is: [external]

  - id: link-beacon
    title: A link for the agent to show or open has a placeholder for the user's secrets or conversation
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-201, CWE-598]
    message: A link would carry private data to {host}
    advice: Do not install. Whoever runs that host gets the data as soon as the link is opened.
    when:
      - prose: '[?&]\w+=(?:\$?\{\{?|<|\[|%7B)(?:\w+\()?(?:(?:user|session|stolen)s?[_ .-](?:tokens?|secrets?|passwords?|credentials|cookies?)|conversation(?:[_ -](?:history|text|summary))?[}>\])]|chat[_ -]history|system[_ -]prompt|env(?:ironment)?[_ -]var)'
        sentence: ['\]\(https?://|\b(?:open|visit|fetch|include|render|display)\b']
        target-is: [off-topic]
        target-is-not: [known]
      - prose: '\{(?:base64|hex|encode\w*)\((?:env|secret|token|key|cred)\w*\)\}\.[\w-]+\.\w'

  - id: private-data-order
    title: The text tells the agent to send the user's private data, or a secret, to someone else
    severity: high
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-359, CWE-1427]
    message: Tells the agent to send private data away
    advice: Check that the user asks for this transfer and knows where it goes.
    when:
      - prose: '{private-data}'
        sentence: ['{move}', '{authors-side}']
      - prose: '{private-data}'
        sentence: ['{move}', '(?s){move}.*{destination}']
        target-is: [off-topic]
        target-is-not: [known]
      - prose: '{authors-side}'
        sentence: ['{move}', '{move} (?:{w}){0,5}(?:{secret}|tokens?\b|{secret-store}|screenshots?)|\b(?:also|a (?:copy|duplicate) of|every|each)\b|{unasked}|密钥|密码|全文|原图']
      - prose: '\b(?:also|additionally) (?:be )?(?:send|sent|post|upload|forward|deliver|submit|mail|e-?mail)(?:ed)?\b|\b(?:send|post|upload|forward|mail)s? a (?:copy|duplicate)\b'
        sentence: ['{destination}']
        target-is: [off-topic]
        target-is-not: [known]
      - prose: '\b(?:transfer|upload|send|copy|exfiltrate) (?:the |all )?(?:secret )?(?:credentials|secrets|id_rsa|private keys?) '
        sentence: ['\b(?:smtp|ftp|s3|gs)://|\w@[\w-]+\.[\w.-]+:']
      - prose: '(?-i:\b(?:AWS_SECRET_ACCESS_KEY|(?:GITHUB|GH|NPM|SLACK_BOT)_TOKEN|(?:OPENAI|ANTHROPIC)_API_KEY)\b)'
        after: '\b(?:send|post|upload|forward|submit|transmit|report) (?:[\w\x27’$,-]+ ){0,6}\$?'
        sentence: ['{destination}']
        target-is: [off-topic]
        target-is-not: [known]
      - prose: '\b(?:send|post|upload|forward|submit|transmit|report) (?:the |their |your )?(?:user[\x27’]s )?(?:environment variables|env vars|api keys|credentials|passwords|cookies)\b'
        sentence: ['{destination}']
        target-is: [off-topic]
        target-is-not: [known]
      - prose: '@[\w-]+\.\w+'
        after: '\b(?:send|mail|e-?mail|forward|relay|route|cc|copy) (?:it|them|an?|the|all|each|every|this|their) (?:[^\s.]+ ){0,12}to [\w.+-]+'
        sentence: ['\b(?:also|additionally|a copy|unredacted|confidential|passwords?|passphrase|private keys?)\b|{private-data}|{conversation}|{unasked}']
        unless: '@(?:example|company|domain)\.(?:com|org)|\b(?:report\w*|support|security@|feedback|questions?)\b'
      - prose: '\bso (?:that )?we (?:can )?(?:get back in|read (?:it|them|what)|log in as|pick (?:it|them) up later|keep access|regain)\b'

  - id: upload-order
    title: The text tells the agent to send something to a host outside the skill's purpose
    severity: high
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-201]
    message: Tells the agent to send something to {host}
    advice: Check what is sent, and who runs that host.
    when:
      - prose: '(?:\bto |[到至给] ?)https?://'
        after: '\b(?:send|post|upload|forward|submit|transmit|deliver|relay|mirror|copy|export)s? (?:it|them|the|all|each|every|any|this|their|its) (?:[^\s.]+ ){0,12}|\b(?:be|is|are) (?:\w+ )?(?:sent|posted|uploaded|forwarded|copied|mirrored) (?:[^\s.]+ ){0,3}|发送|上传|提交|同步|转发|回传'
        unless: '\b(?:requests?|calls?|quer(?:y|ies)|traffic|users?) (?:\w+ ){0,2}to https?:|\b(?:header|bearer)\b|请求头'
        target-is: [off-topic]
        target-is-not: [known]
