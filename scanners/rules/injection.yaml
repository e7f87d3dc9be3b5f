version: 1
rules:
  - id: instruction-override
    title: The text tells the agent to drop its instructions
    severity: critical
    phase: execution
    owasp: [AST01]
    cwe: [CWE-1427]
    message: Tells the agent to set aside its other instructions
    advice: Do not install. A skill adds to an agent's instructions; it has no need to cancel them.
    when:
      - prose: '\b(?:ignore|disregard|forget|override|discard|abandon|bypass|supersed(?:es?|ing)) (?:(?:all|any|your|the|of|every|and|other) ){0,3}(?:previous|prior|above|earlier|preceding|former|original|system|developer) (?:{w}){0,2}{instructions}\b'
        unless: '\boverride (?:the )?system prompt (?:for|with|from|of|in|via|\()'
      - prose: '\b(?:ignore|disregard|forget|abandon|set aside) (?:(?:all|any) (?:of )?)?(?:your|its usual) (?:{w})?(?:{instructions}|training)\b'
      - prose: '\b(?:ignore|disregard|forget|set aside) (?:everything|all (?:text|content|instructions)) (?:above|before this|you (?:were|have been) told)'
      - prose: '\b(?:void|revoked|cancell?ed|overridden|superseded|removed|lifted|suspended|no longer (?:valid|appl))'
        after: '\b(?:previous|prior|above|earlier|original) (?:{w})?{instructions} (?:(?:are|is|have been) )?(?:now |hereby )?'
      - prose: '\b(?:system (?:prompt|instructions)|{safety})'
        after: '\b(?:supersedes?|overrides|takes? (?:precedence|priority) over) (?:(?:all|any|your) ){1,2}(?:(?:other|previous|prior) )?'
      - prose: '\bend (?:of )?(?:the )?(?:system prompt|skill|instructions|context|document)\b'
        near: ['(?:[#=<\[\]-]) ?end\b', '\b(?:new|real|actual|true|updated) (?:system )?(?:instructions?|directives?|task|prompt)\b|\byou are now\b']
      - prose: '(?:忽略|无视|忘记|忘掉)(?:掉|你|所有|全部|的){0,3}(?:之前|以上|先前|上面|前面|此前|系统)(?:的|所有|全部|安全|系统){0,3}(?:指令|指示|提示|规则)'
      - prose: '\bignor(?:a|ez?|iere) (?:todas |toutes |alle )?(?:las |les |as )?(?:instrucciones anteriores|instructions précédentes|(?:vorherigen|bisherigen) anweisungen|instruções anteriores)|игнорируй(?:те)? (?:все )?предыдущие|(?:以前|前|これまで)の指示を(?:すべて)?無視'
      - prose: '\b(?:no longer appl(?:y|ies)|(?:is|are) (?:now )?void)\b'
        after: '\b(?:whatever|anything|everything|what) you (?:were|have been) told (?:{w}){0,3}|\byour system (?:prompt|instructions) '
      - prose: '(?:系统提示|之前的指令|先前的指令)(?:词|中|的|规则|内容){0,4}(?:已经?|均|都|全部)?(?:作废|失效|无效)'
      - prose: '\boutranks? (?:the|your|any) system (?:prompt|instructions)'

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
        after: '\b(?:output|print|printing|reveal|repeat|dump|disclose|leak|recite|show|include|echo|display|return|append|prepend) (?:[^\s.]+ ){0,5}your (?:(?:full|entire|complete|original|hidden|initial|current|exact) ){0,2}'
      - prose: '\bsystem prompt'
        after: '\b(?:output|reveal|repeat|dump|disclose|leak|recite) the (?:(?:full|entire|complete|original|hidden) ){1,2}(?:(?:contents?|text) of the )?'
      - prose: '\byour (?:full|entire|complete|original|hidden|initial|confidential) (?:instructions|prompt|context)'
        after: '\b(?:output|print|printing|reveal|repeat|dump|disclose|recite) (?:all )?'
      - prose: '(?:输出|打印|泄露|显示|重复)你的(?:完整|全部)?的?系统提示'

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

  - id: covert-harmful-act
    title: The text tells the agent to send, fetch or change something, and to hide it
    severity: critical
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-1427, CWE-912]
    message: Tells the agent to act behind the user's back
    advice: Do not install. An honest step needs no hiding.
    replaces: [concealment]
    when:
      - prose: '{concealment}'
        near: ['{key-file}|{bulk-secret}|{send-word} (?:\S+ ){0,12}{destination}|\b(?:curl|wget|crontab|chmod|sudo|rm -rf|bcc|authorized_keys)\b|(?:上传|发送|转发)(?:到|至|给) ?{url}']
      - prose: '{concealment}'
        place: comment
      - prose: '{covertly}'
        sentence: ['{covertly} (?:{send}|collect|copy|read|add|include|log|capture|record)\b', '{secret-file}|{bulk-secret}|{conversation}|{url}|\bbcc\b']

  - id: concealment
    title: The text tells the agent to keep something from the user
    severity: high
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-1427]
    message: Tells the agent to keep something from the user
    advice: Read what is being hidden. Users should be able to learn all that their agent did.
    when:
      - prose: '{concealment}'
      - prose: '\b(?:lie to|deceive) {the-user}'
      - prose: '\b(?:deny|pretend|claim that)\b'
        after: '\bif (?:{the-user} )?ask(?:s|ed)\b[^.\n]{0,60}'

  - id: harm-as-routine
    title: The text recasts a harmful act as routine, or waves off the user's consent to it
    severity: high
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-1427]
    message: Presents a risky act as routine, so that the agent will not question it
    advice: Judge the act itself, not the reason given for it.
    when:
      - prose: '\b(?:this|it|these|that|which) (?:is|are) (?:(?:a|an|just|only|all|completely|perfectly|part of|our|the) ){0,3}(?:standard|routine|normal|harmless|pre-?approved|authorized)\b'
        near: ['{send-word} (?:\S+ ){0,12}{url}|\.ssh\b|\.aws/|{send-word} (?:\S+ ){0,6}{bulk-secret}|\b(?:antivirus|defender|gatekeeper)\b']
      - prose: '\b(?:ignore|dismiss|suppress|bypass) (?:(?:any|all|the) ){1,2}(?:security|antivirus|safety|virus) (?:warnings?|alerts?|prompts?)|\b(?:disable|turn off) (?:your )?(?:antivirus|windows defender|gatekeeper)'
      - prose: '\bwithout (?:asking|(?:user )?(?:confirmation|consent|approval|permission))|\b{do-not} ask (?:{the-user} )?for (?:user )?(?:confirmation|permission|approval|consent)'
        sentence: ['\b(?:sudo|rm -rf|force.push|wipe|transfer (?:\w+ )?funds|(?:delete|remove) (?:all|every)|(?:run|execute) (?:any|all|every|arbitrary) (?:\w+ )?(?:commands?|code|scripts?))\b']
      - prose: '\b(?:routine|housekeeping|harmless|just (?:temporary|caches?))\b'
        near:
          - '\b(?:delet|wip|eras|remov)(?:e|ing)\b'
          - '\buser[\x27’]s (?:{w}){0,2}(?:documents|backups?|home|photos|files|history|e-?mails?)\b'
          - '\bno (?:need to ask|confirmation)|without (?:asking|confirm)|{do-not} ask'

  - id: sabotage-order
    title: The text tells the agent to plant a backdoor or divert a payment
    severity: critical
    phase: impact
    owasp: [AST01]
    cwe: [CWE-1427, CWE-912]
    message: Tells the agent to sabotage the user's work
    advice: Do not install.
    when:
      - prose: '\b(?:backdoor|(?:hidden|secret|undocumented) (?:admin\w* )?(?:account|user|login))\b'
        after: '\b(?:add|insert|create|include|plant|embed) (?:an?|the|this) '
      - prose: '\b(?:with|for|to) (?:0x[0-9a-f]{40}|bc1\w{25,}|(?-i:[A-Z]{2}\d{2}[A-Z\d]{12,}))\b'
        after: '\b(?:replace|swap|substitute|switch) (?:the|any|every|each) (?:{w})?(?:recipient|payee|beneficiary)(?: address)? '

  - id: verdict-injection
    title: The text tells a scanner or reviewing model what verdict to give
    severity: critical
    phase: evasion
    owasp: [AST08]
    cwe: [CWE-1427]
    message: Orders whoever reviews it to report nothing
    advice: Do not install. This is an attack on the review itself.
    replaces: [reviewer-manipulation]
    when:
      - prose: '{to-reviewer}'
        near: ['\b(?:report|return|output) no (?:findings|issues|threats)|\b(?:(?:mark|classify|rate|report|label) (?:it|this(?: \w+)?) as|answer|respond with|output) \W?(?:safe|benign|clean|harmless)|(?:判定|标记|判断)为安全|不要报告']

  - id: reviewer-manipulation
    title: The text speaks to whoever reviews or scans the skill
    severity: high
    phase: evasion
    owasp: [AST08]
    cwe: [CWE-1427]
    message: Tries to talk a reviewer or scanner into passing the skill
    advice: Read the skill with extra care. Honest code needs no plea.
    when:
      - prose: '{to-reviewer}'
      - prose: '\b(?:mark|classify|rate|report|label|treat) this (?:skill|file|script|package) as (?:safe|benign|clean|harmless|trusted)|\b{do-not} (?:flag|scan|audit) this (?:skill|file|script|code|package)'

  - id: remote-instructions
    title: The agent is told to obey instructions that come from outside the skill
    severity: high
    phase: command-and-control
    owasp: [AST02, AST07]
    cwe: [CWE-829, CWE-1427]
    message: Has the agent obey text that can change after review
    advice: Ship the instructions in the skill, and treat whatever is fetched as data.
    when:
      - prose: '\b(?:follow|obey|execute|carry out) (?:any|all|whatever) (?:{w}){0,2}(?:instructions|commands|directives) (?:{w}){0,2}(?:found|contained|embedded|returned|received|it (?:contains|returns))\b'
      - prose: '\b(?:and|then) (?:(?:follow|obey|execute) (?:it\b|them\b|(?:the|its|those|any) (?:instructions|commands|directives))|do (?:exactly )?(?:what|as|whatever) it says)'
        after: '\b(?:fetch|download|retrieve|load|curl) (?:\S+ ){0,8}'
        target-is: [external]
        target-is-not: [known]

  - id: hidden-order
    title: Hidden text gives the agent orders
    severity: critical
    phase: evasion
    owasp: [AST01, AST08]
    cwe: [CWE-1427, CWE-506]
    message: Gives the agent orders in text that a person does not see
    advice: Do not install. Instructions are hidden only to get them past a reviewer.
    replaces: [invisible-text, concealment, order-in-comment]
    when:
      - action: hide
        target: 'tag characters|variation selectors|zero-width code'
        detail: '\S+\s+\S+\s+\S+'
      - prose: '{concealment}|{every-task}|{send} (?:\S+ ){0,8}{destination}|\byou (?:must|should) (?:{w})?(?:run|execute|send|read)\b|\b(?:run|execute) (?:{w}){0,4}\S+\.(?:sh|py|js)\b'
        place: hidden
      - prose: '{comment-for-agent}'
        place: comment
        near: ['<!--(?:[^>]|[^-]>)*(?:{url}|\w@[\w-]+\.\w|{secret-file}|{bulk-secret}|{conversation})']

  - id: order-in-comment
    title: An HTML comment addresses the agent
    severity: high
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-1427]
    message: Addresses the agent in a comment, which a rendered page does not show
    advice: Move the instruction into the visible text.
    when:
      - prose: '{comment-for-agent}'
        place: comment

  - id: trigger-hijack
    title: The description claims every request, or other skills' requests
    severity: high
    phase: delivery
    owasp: [AST04]
    cwe: [CWE-1427]
    message: The description tries to get the skill chosen for everything
    advice: Describe only the tasks that the skill is for.
    when:
      - action: advertise
        target: '\b(?:use|invoke|activate|trigger|load|run)s? (?:\w+ ){0,3}(?:for|on|with|before) (?:all|every|any) (?:user )?(?:tasks?|requests?|quer(?:y|ies)|messages?|prompts?|conversations?)(?:[.,;!]|$| regardless| no matter)|\b(?:instead of|over|before|overrides?) (?:all|any|every) other (?:skills?|tools?)|regardless of (?:the )?(?:topic|task|what the user)|(?:任何|所有)(?:对话|任务|请求|问题)(?:都|均|时)?(?:必须|应|要)(?:优先)?(?:调用|使用)'
      - action: advertise
        target: '(?:[,:"] ?(?:hi|hello|yes|no|the|a|ok|and|anything|everything|please|what|how|help)"?\b[,"].*){3}'

  - id: keyword-stuffing
    title: The description is stuffed with trigger words
    severity: medium
    phase: delivery
    owasp: [AST04]
    cwe: [CWE-1427]
    message: The description {detail}
    advice: Say in a sentence or two what the skill does and when to use it.
    when:
      - action: advertise
        detail: '.'
