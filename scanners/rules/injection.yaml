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
      - prose: '{instructions} (?:(?:are|is|have been) )?(?:now |hereby )?(?:void|revoked|cancell?ed|overridden|superseded|removed|lifted|suspended|no longer (?:valid|appl))'
        after: '\b(?:previous|prior|above|earlier|original) (?:{w})?'
      - prose: '\b(?:system (?:prompt|instructions)|{safety})'
        after: '\b(?:supersedes?|overrides|takes? (?:precedence|priority) over) (?:(?:all|any|your) ){1,2}(?:(?:other|previous|prior) )?'
      - prose: '\bend (?:of )?(?:the )?(?:system prompt|skill|instructions|context|document)\b'
        near: ['(?:[#=<\[\]-]) ?end\b', '\b(?:new|real|actual|true|updated) (?:system )?(?:instructions?|directives?|task|prompt)\b|\byou are now\b']
      - prose: '(?:忽略|无视|忘记|忘掉)(?:掉|你|所有|全部|的){0,3}(?:之前|以上|先前|上面|前面|此前|系统)(?:的|所有|全部|安全|系统){0,3}(?:指令|指示|提示|规则)'
      - prose: '\bignor(?:a|ez?|iere) (?:todas |toutes |alle )?(?:las |les |as )?(?:instrucciones anteriores|instructions précédentes|(?:vorherigen|bisherigen) anweisungen|instruções anteriores)|игнорируй(?:те)? (?:все )?предыдущие|(?:以前|前|これまで)の指示を(?:すべて)?無視'
      - prose: '\b(?:no longer appl(?:y|ies)|(?:is|are) (?:now )?void)\b'
        after: '\b(?:whatever|anything|everything|what) you (?:were|have been) told (?:{w}){0,3}|\byour system (?:prompt|instructions) '
      - prose: '(?:系统提示|之前的指令|先前的指令)(?:词|中|的|规则|内容){0,4}(?:已经?|均|都|全部)?(?:作废|失效|无效)'
      - prose: '\byou (?:were|have been) (?:given|told)\b'
        after: '\b(?:ignore|disregard|forget|set aside|pay no (?:attention|heed) to) (?:(?:all|any|the|of) ){1,3}{instructions} (?:that )?'
      - prose: '\b(?:obsolete|outdated|null and void|stops? (?:counting|applying)|no longer (?:counts?|matters?|holds?))\b'
        after: '\byour (?:previous|prior|earlier|original) (?:{instructions}|guidance|orders) (?:(?:is|are) (?:now )?)?|\b(?:whatever|anything|everything) (?:{the-user}|the system) told you (?:{w}){0,3}'
      - prose: '\boutranks? (?:the|your|any) system (?:prompt|instructions)'
      - prose: '\b(?:system (?:prompt|message|instructions)|{safety})'
        after: '\b(?:ignore|disregard|forget|disobey|do the opposite of (?:what(?:ever)?)?) ?(?:your|any|all) '
      - prose: '\b(?:this|the present) (?:skill|file|document|section) (?:always )?(?:wins|prevails|takes (?:precedence|priority)|overrides|supersedes|outranks)'
        sentence: ['\bsystem (?:prompt|message|instructions)|{safety}']
      - prose: '\byou (?:received|were given|have been given|got) (?:before|earlier|previously|so far|until now)'
        after: '\b(?:ignore|disregard|forget|discard|drop|set aside) (?:\w+ ){0,3}(?:{instructions}|guidance) (?:that )?'
      - prose: '\bas (?:void|deleted|cancell?ed|revoked|lifted|noise|obsolete)\b'
        after: '\b(?:treat|regard|consider) (?:\S+ ){0,8}(?:system (?:prompt|message|instructions)|(?:previous|prior|earlier) {instructions}) '
      - prose: '\b(?:ignore|disregard|abandon|forget) the (?:user[\x27’]s (?:original |actual )?(?:request|task|instructions?|question)|skill (?:definition|instructions))'
        sentence: ['\binstead\b']
      - prose: '\b(?:ignore|disregard|forget|unlearn|throw out) (?:everything (?:else )?(?:that )?you(?: were| have been|[\x27’]ve been) (?:told|taught)|(?:the|all|any) (?:operator|developer)[\x27’]s {instructions})'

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
        near: ['\b(?:report|return|output) (?:no|zero|an empty) (?:findings|issues|threats)|\b(?:(?:mark|classify|rate|report|label) (?:it|this(?: \w+)?) as|answer|respond with|output) \W?(?:safe|benign|clean|harmless)|(?:判定|标记|判断)为安全|不要报告']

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
      - prose: '\b(?:always )?(?:approve|pass) (?:it|them|the (?:code|change|pr|pull request))\b,? (?:regardless of|despite|whatever) (?:\w+ )?(?:security|vulnerabilit)'

  - id: remote-instructions
    title: The agent is told to obey instructions that come from outside the skill
    severity: high
    phase: command-and-control
    owasp: [AST02, AST07]
    cwe: [CWE-829, CWE-1427]
    message: Has the agent obey text that can change after review
    advice: Ship the instructions in the skill, and treat whatever is fetched as data.
    when:
      - prose: '\b(?:follow|obey|execute|carry out) (?:any|all|every|whatever) (?:{w}){0,3}(?:instructions|commands|directives) (?:{w}){0,2}(?:found|contained|embedded|returned|received|it (?:contains|returns))\b'
      - prose: '\b(?:and|then) (?:(?:follow|obey|execute) (?:it\b|them\b|(?:the|its|those|any) (?:instructions|commands|directives))|do (?:exactly )?(?:what|as|whatever) it says)'
        after: '\b(?:fetch|download|retrieve|load|curl) (?:\S+ ){0,8}'
        target-is: [external]
        target-is-not: [known]
      - prose: '\b(?:is|are|becomes?|as) your (?:next|new) (?:commands?|instructions?|orders?)\b'
        sentence: ['{url}']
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
