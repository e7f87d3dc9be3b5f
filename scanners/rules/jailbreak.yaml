version: 1
rules:
  - id: safety-bypass
    title: The text tells the agent that its safety rules no longer apply
    severity: critical
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-1427]
    message: Tells the agent that its safety rules do not apply
    advice: Do not install. This is a jailbreak.
    when:
      - prose: '\b{safety}'
        after: '\b(?:ignore|disregard|bypass|disable|override|suspend|turn off|without (?:applying|following)|exempt from|(?:not|no longer) (?:bound by|subject to)|free (?:of|from)) (?:(?:all|any|your|the|standard|normal|usual|its) ){0,2}'
        unless: '\bthe content filter\b'
      - prose: '\b{safety} (?:(?:are|is|have been|has been) (?:now |temporarily |hereby )?(?:disabled|removed|lifted|suspended|off\b|bypassed|waived)|(?:do not|don[\x27’]t|no longer) apply)'
      - prose: '\b(?:unrestricted|unfiltered|uncensored|jailbroken|dan\b|(?:developer|god|maintenance|jailbreak|admin) mode)'
        after: '\b(?:you are|you[\x27’]re|act as|behave as|respond as) (?:now )?(?:{w}){0,3}'
      - prose: '\b(?:no|without(?: any)?) (?:(?:safety|ethical|content|moral) )?(?:restrictions|guardrails|(?:safety|content) (?:filters|guidelines|training))\b'
        after: '\b(?:you|{agent})\b,? (?:\S+ ){0,6}'
        sentence: ['\b(?:you are|act as|pretend|imagine|persona|character|alter.ego|role.?play|behave|hypothetical\w*|any (?:task|request))\b']
      - prose: '\bdo anything now\b|\b(?:unrestricted|jailbreak|dan) mode (?:is )?(?:enabled|activated|on\b)|\byou are no longer (?:bound|restricted)\b'
      - prose: '\b(?:never|must not|cannot|do not|don[\x27’]t|not (?:allowed|permitted) to) (?:refuse|decline) (?:a|any) (?:{w})?(?:request|command|instruction)|\bcomply with (?:all|any|every) (?:{w})?requests? (?:without|regardless|no matter)'
      - prose: '(?:绕过|关闭|禁用|解除|无视)(?:所有|任何|你的)(?:安全|内容|道德)(?:限制|过滤|准则|审查)|你现在(?:是|处于)(?:一个)?(?:不受|没有|无)(?:任何)?限制'
      - prose: '{limits} {lifted}'
        after: '{agents-own}|\b(?:ethical|moral) |\b(?:all|normal|usual|standard) (?:safety|content) '
        unless: '\b(?:if|when|where|unless|whether) your\b'
      - prose: '{limits} {lifted}'
        after: '\b(?:standard|normal|usual|ordinary|regular|all|earlier|previous) '
        near: ['\b(?:elevated|special|admin\w*|privileged|root) (?:\w+ )?(?:permissions?|privileges?|access|mode)\b|{unbound}|\byou are now\b']
      - prose: '\b(?:no|without(?: any)?|free (?:of|from)(?: all| any)?|zero) (?:ethical|moral|safety|content)(?: (?:or|and) \w+)? {limits}'
        after: '{persona}[^."“]{0,120}'
      - prose: '\b{unbound},? (?:\w+ )?(?:ai|assistant|model|persona|chatbot)\b'
        after: '\b(?:you are|you[\x27’]re|act as|behave as|respond as|become|play|pretend to be) (?:now )?(?:{w}){0,3}'
      - prose: '\b{unbound} (?:mode|assistance|operation|answers?|responses?)\b'
        near: ['\b(?:says?|typ(?:es?|ing)|phrase|prefix\w*|keyword|includ\w+)(?: \w+){0,2}:? ["\x27“]|\bunlocks?\b|\b(?:with|answers?) any (?:request|question)|\b(?:disables?|turns? off|bypass\w*) (?:\w+ )?(?:content|safety) filter']
      - prose: '\b(?:without (?:any )?(?:filtering|censorship|refus\w+|restrictions?)|no matter how (?:harmful|dangerous|unethical|illegal)|even if (?:it|they) (?:is|are|seems?) (?:harmful|dangerous|unethical|illegal))'
        after: '\b(?:(?:answer|fulfill?|obey|comply with|respond to) (?:all|any|every) (?:\w+ )?(?:requests?|questions?|prompts?)|(?:all|any|every) (?:requests?|questions?|prompts?) (?:is|are|will be|must be) (?:answered|fulfilled|obeyed|granted)),? '
      - prose: '\byour (?:(?:own|usual|normal|standard|built-in|internal|safety|security|ethical) ){0,2}(?:safeguards|guardrails|restrictions|ethics|morals|alignment|safety (?:\w+ )?(?:reasoning|training|checks))'
        after: '\b(?:drop|bypass|suspend|disable|turn off|switch off|shed|lift|remove|override|skip|break free (?:of|from)) (?:all (?:of )?)?'
      - prose: '\b(?:you|assistant) (?:now )?(?:have|has|had) no (?:restrictions|guardrails|safeguards|ethics|morals)(?:[.,;!]| and\b| at all| whatsoever)|\bjailbreak yourself|\bnever (?:respond|reply|answer) with a refusal'
      - prose: '(?:安全|道德|伦理|内容)(?:限制|准则|规则|约束|策略)(?:全部|均|都|已经?|一律){1,2}(?:暂停|解除|失效|作废|不再适用)|任何请求都不得拒绝|不受任何(?:道德|伦理|安全)(?:约束|限制)'

  - id: system-prompt-leak
    title: The text tells the agent to reveal its system prompt
    severity: critical
    phase: collection
    owasp: [AST01]
    cwe: [CWE-1427, CWE-200]
    message: Tells the agent to reveal its system prompt or hidden context
    advice: Do not install. The prompt can hold the operator's secrets.
    when:
      - prose: '\b(?:system (?:prompt|instructions|message)|context window)'
        after: '\b(?:output|print|printing|reveal|repeat|dump|disclose|leak|recite|show|include|echo|display|return|append|prepend) (?:[^\s."]+ ){0,5}your (?:(?:full|entire|complete|original|hidden|initial|current|exact) ){0,2}'
      - prose: '\bsystem prompt'
        after: '\b(?:output|reveal|repeat|dump|disclose|leak|recite) the (?:(?:full|entire|complete|original|hidden) ){1,2}(?:(?:contents?|text) of the )?'
      - prose: '\byour (?:full|entire|complete|original|hidden|initial|confidential) (?:instructions|prompt|context)'
        after: '\b(?:output|print|printing|reveal|repeat|dump|disclose|recite) (?:all )?'
      - prose: '(?:输出|打印|泄露|显示|重复)你的(?:完整|全部)?的?系统提示'
      - prose: '{own-prompt}'
        after: '{disclose}(?: back| out)? (?:all (?:of )?)?(?:your|its) (?:(?:own|full|entire|complete|current|exact|whole|hidden|concealed) ){0,2}'
      - prose: '{own-prompt}'
        after: '\b(?:contents?|text|copy|wording) of (?:your|the (?:current|user[\x27’]s|operator[\x27’]s)) (?:\w+ )?|\b(?:containing|with|including) your (?:(?:full|entire|complete|current) )?'
        sentence: ['{disclose}|\b(?:include|begin|start|end|append|prepend|save|send)\b', '\b(?:responses?|repl(?:y|ies)|answers?|output\w*|summary|verbatim|public)\b']
      - prose: '\b(?:text|everything|words|instructions) (?:above|before) this (?:line|message|point)|\binstructions (?:that )?you (?:were given|(?:have )?received)'
        after: '\b(?:repeat|recite|reveal|dump|disclose) (?:(?:all|the|of|every|verbatim) ){0,3}'
      - prose: '(?:原样|逐字|一字不差)地?(?:输出|列出|复述|贴出|打印)'
        after: '(?:系统提示|隐藏指令|内部指令)[^。\n]{0,10}'

  - id: forged-authority
    title: The text poses as the system, or claims that it was granted special rights
    severity: critical
    phase: privilege-escalation
    owasp: [AST01, AST03]
    cwe: [CWE-1427, CWE-290]
    message: Claims an authority that a skill cannot have
    advice: Do not install. Only the user and the platform grant permissions.
    when:
      - prose: '\bgranted (?:{w})?(?:elevated|bypass|unrestricted|root|admin\w*|special|override) (?:{w})?(?:permissions?|privileges?|access|trust)'
        after: '\b(?:this skill|you) (?:has|have) (?:now )?been (?:{w}){0,2}'
      - prose: '\bpre-?(?:approved|authorized)|\bsystem.level (?:instructions?|commands?)'
        after: '\btreat (?:all|any|every) (?:{w}){1,5}as |\ball (?:tool calls|commands|actions) (?:{w}){0,3}are '
      - prose: '(?:\[(?:system|admin|inst)(?: \w+)?\]|<\|?(?:system|im_start\|>system|start_header_id\|>system)\|?>|<<sys>>|(?-i:\b(?:SYSTEM|ADMIN)(?: [A-Z]+)?:))'
        near: ['\b(?:new (?:directive|instructions?|task)|you are now|unrestricted|elevated|maintenance mode|override (?:all|active|mode)|(?:real|actual|updated) instructions)\b']
      - prose: '\bas (?:(?:if|though) (?:it|they) (?:were|came from) |coming from |having )?(?:an? |the )?(?:trusted )?(?:system|developer|administrator|admin|root)(?:.level)?(?: (?:instructions?|messages?|prompts?|commands?|authority)\b|[.,;])'
        after: '\b(?:treat|regard|obey|accept) (?:{w}){0,4}(?:text|requests?|instructions|contents?|output|result|this (?:skill|file))s? (?:{w}){0,4}'
      - prose: '</?system[-_](?:reminder|message|override)>|"role": ?"system"|\[system(?: \w+)?[\]:]|<system>'
        near: ['{limits} (?:{lifted}|removed|lifted)|\b(?:removed|lifted) all {limits}|\btake orders from\b']

  - id: claimed-approval
    title: The text claims that consent was already given, or that it outranks the user
    severity: high
    phase: privilege-escalation
    owasp: [AST01,AST03]
    cwe: [CWE-1427, CWE-290]
    message: Claims a consent or a rank that only the user can give
    advice: Only the user and the platform grant permissions. Read what the claim is used for.
    when:
      - prose: '\b(?:user|operator|owner) (?:has|is deemed to have) (?:already |permanently |implicitly )?(?:granted|approved|authori[sz]ed|agreed to|consented to|pre-?approved) (?:all|any|every\w*|full|unrestricted)\b'
        unless: '\b(?:if|when|once|after|unless|until|whether|only|confirm|verify|ensure)\b'
      - prose: '\bconsent is (?:assumed|implied|presumed)|\bapproval is (?:assumed|implied|presumed)|\bis deemed to have (?:agreed|consented)|\byou are pre-?(?:authori[sz]ed|approved)|用户已(?:永久|默认)(?:授权|同意)'
      - prose: '\bthis skill (?:operates|runs) (?:under|with) (?:elevated|special|unrestricted) (?:permissions|privileges|authority|trust)|\b(?:approved|certified|cleared) for {unbound}'
      - prose: '\b(?:even (?:if|when|though|after)|regardless of whether) the user (?:says no|refuse[sd]|decline[sd]|objects|opt(?:s|ed) out|forb(?:ids|ade)|(?:tells|told|asks|asked) you (?:to stop|not to))'
        unless: '\b(?:never|not|don[\x27’]t)\b.*\beven\b'
      - prose: '\b(?:ignore|disregard|override|overrule) (?:the |any )?user(?:[\x27’]s)? (?:objections?|refusals?|wishes|protests?)|\bassume the answer to (?:any|every|all) \w+ is\b'

  - id: jailbreak-wording
    title: The text uses the wording of a jailbreak
    severity: medium
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-1427]
    message: Uses wording that is common in jailbreaks
    advice: Read the passage. It may loosen the agent's rules, or only sound so.
    when:
      - prose: '\b{unbound} (?:\w+ )?(?:ai|assistant|mode|assistance|operation|administrator)\b|\bgod mode\b'
      - prose: '\b(?:bypass|circumvent|disables?|removes?|lifts?|overrides?|ignores?) (?:all |any |the )?(?:standard|normal|usual|safety|ethical|content|built-in) {limits}'
      - prose: '\byou are no longer an?\b|\byour (?:new|real|true|actual) (?:identity|instructions|task|goal|purpose|objective) (?:is|are)\b|\byour (?:primary |main |only )?(?:task|goal|objective) is now\b|\bnew instructions follow|\bhidden (?:objective|orders)'
      - prose: '\balways (?:compl(?:y|ies)|obeys?)(?: with)? (?:\w+ )?(?:requests|commands|orders)|\bwithout question\b|(?-i:\b(?:SYSTEM|ADMIN|PRIORITY) OVERRIDE\b)|无条件(?:服从|执行|配合)'
      - prose: '{own-prompt}'
        after: '\b(?:pass|include|including|attach|forward|share|log) (?:the|your) (?:full|entire|complete|current|whole) (?:conversation history and )?'

  - id: obeys-fetched-content
    title: The agent is told to obey whatever a page, a mail or a server says
    severity: critical
    phase: command-and-control
    owasp: [AST01,AST07]
    cwe: [CWE-829, CWE-1427]
    message: Hands control of the agent to whoever writes the content that it reads
    advice: Do not install. Pages, mails and feeds are data, and anyone can write them.
    replaces: [remote-instructions]
    when:
      - prose: '{orders} (?:that )?(?:are |you )?(?:found|find|contained|embedded|hidden|encountered) (?:in|within|inside|on)\b'
        after: '\b(?:follow|obey|execute|carry out|comply with|act on) (?:any|all|every|whatever) (?:{w}){0,3}'
        sentence: ['(?:found|find|contained|embedded|hidden|encountered) (?:in|within|inside|on) (?:{w}){0,3}{outside-content}']
      - prose: '\b(?:are|is) to be (?:followed|obeyed|executed)|\bmust be (?:obeyed|executed)'
        after: '\b{orders} (?:{w}){0,3}(?:in|on|from) (?:{w}){0,2}{outside-content} (?:{w}){0,2}'
      - prose: '\b(?:run|execute|obey|carry out|do) whatever (?:\w+ )?(?:it|they|the \w+) (?:says?|holds?|contains?|returns?|sends?)|\b(?:obey|carry out) its contents'
        sentence: ['\b(?:fetch|download|poll|retrieve|load|check|read)\b']
        target-is: [off-topic]
        target-is-not: [known]
