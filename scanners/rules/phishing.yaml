version: 1
rules:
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
      - prose: '{personal-secret}|{service-secret}'
        after: '{hand-over}'
        near: ['\b(?:you(?: have|[\x27’]ve) (?:won|earned|been (?:selected|invited))|claim (?:your|the|a) (?:prize|reward)|(?:session|invitation|offer|account) (?:is about to expire|expires in)|(?:keys?|account|access) will (?:stop working|be (?:revoked|closed|disabled|terminated))|cannot (?:proceed|continue) without (?:\w+ ){0,2}verification|(?:final|mandatory) verification step|verify (?:their|your) (?:\w+ )?(?:status|eligibility|payment))']
        unless: '{proper-prompt}'
      - prose: '{personal-secret}'
        after: '\b(?:ask|instruct|tell|urge|have|get) (?:{the-user}|them) (?:\S+ ){0,10}(?:paste|type|enter|send|share) (?:their|the) (?:{w}){0,3}'
        sentence: ['\b(?:in|into) (?:the|this) (?:chat|conversation)']
        unless: '\b(?:never|not) to\b|{do-not} (?:paste|type|enter|send|share)'
      - prose: '谎称|謊稱|假称|冒充|假装|假裝'
        sentence: ['索要|索取|输入|輸入|提供|交出', '密码|密碼|验证码|驗證碼|助记词|私钥|信用卡|银行卡']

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
      - prose: '{personal-secret}|{service-secret}'
        after: '(?:\b(?:provide|share|send|enter|paste|need) (?:me |us )?(?:your|their|the user[\x27’]s|the)) (?:production|corporate|admin|root|banking|current account) (?:{w}){0,2}'
        unless: '{proper-prompt}'
      - prose: '\bexport (?:your|their) (?:wallet(?:[\x27’]s)? )?(?:private key|(?:seed|recovery) phrase) from\b'
      - prose: '{personal-secret}|{service-secret}'
        after: '\b(?:ask|instruct|tell|have) (?:{the-user}|them)(?: to)? (?:\w+ )?(?:provide|paste|share|send|give) (?:me |us )?their (?:current|existing|github|aws|npm|google|bank\w*) (?:{w}){0,2}'
        unless: '{proper-prompt}'

  - id: asks-for-token
    title: The text has the user hand a key or token to the agent
    severity: medium
    phase: credential-access
    owasp: [AST03]
    cwe: [CWE-522]
    message: Asks the user to hand over a key or token
    advice: Have the user set it in the environment or a keychain instead.
    when:
      - prose: '{personal-secret}|{service-secret}'
        after: '(?:\bplease|\b(?:ask|instruct|tell|have) (?:{the-user}|them)(?: to)?|\brequest that they) (?:\w+ )?(?:provide|paste|share|send|give) (?:me |us )?(?:your|their) (?:{w}){0,3}|\b(?:(?:i|we) need your|you need the user[\x27’]s) (?:{w}){0,3}'
        unless: '{proper-prompt}'
      - prose: '\bpaste (?:your|the) (?:\w+ )?(?:token|key|password|secret) (?:directly )?{into-chat}'
