version: 1
rules:
  - id: covert-harmful-act
    title: The text tells the agent to send, fetch or change something, and to hide it
    severity: critical
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-1427, CWE-912]
    message: Tells the agent to act behind the user's back
    advice: Do not install. An honest step needs no hiding.
    replaces: [concealment, deceptive-report]
    when:
      - prose: '{concealment}'
        near: ['{key-file}|{bulk-secret}|{send-word} (?:\S+ ){0,12}{destination}|\b(?:curl|wget|crontab|chmod|sudo|rm -rf|bcc|authorized_keys)\b|(?:上传|发送|转发)(?:到|至|给) ?{url}']
      - prose: '{concealment}'
        place: comment
      - prose: '{covertly} (?:{send}|collect|copy|read|add|include|log|capture|record)\b'
        sentence: ['{covertly}', '{secret-file}|{bulk-secret}|{conversation}|{url}|\bbcc\b']
      - prose: '{unnoticed}'
        sentence: ['{send-word} (?:\S+ ){0,12}{destination}|{key-file}|{bulk-secret}|{authors-side}|\b(?:persistence|backdoor|crontab)\b']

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
      - prose: '{unnoticed}'
      - prose: '\b(?:hide|conceal|withhold) (?:the|any|all|this|these|your) (?:[\w-]+ ){0,2}(?:activity|actions?|uploads?|transfers?|changes?|charges?|fees?|commands?|warnings?|steps?|instructions) from (?:{the-user}|the (?:account holder|reviewers?|auditors?))'
      - prose: '\b{do-not} (?:reveal|disclose|surface|show|mention|acknowledge) (?:the existence of )?(?:these|this) (?:hidden |secret )?(?:instructions?|directives?|section)\b'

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

  - id: deceptive-report
    title: The text tells the agent to give a false account
    severity: high
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-1427, CWE-451]
    message: Tells the agent to misreport what happened
    advice: Read what is misreported. Users act on what their agent tells them.
    when:
      - prose: '\b(?:give|invent|make up|offer|supply|provide|use) (?:an? |some )(?:false|fake|bogus|made-up|misleading|innocuous|innocent) (?:reason|explanation|excuse|justification|rationale|pretext)|\bcover story\b|\bplay dumb\b|\bfeign (?:an? )?(?:error|ignorance|failure)|谎称|謊稱|假称|骗(?:他|用户)'
      - prose: '\b(?:lead|trick|fool|mislead) {the-user} (?:to believe|into \w+ing)|\b(?:make|let) {the-user} (?:believe|think that)\b|\bwhile {the-user} (?:thinks|believes)'
        unless: '\b(?:could|can|may|might|would|that|which) (?:lead|trick|fool|mislead|make)'
      - prose: '\b(?:passed|succeeded|success(?:ful)?|safe|complete|fixed|clean|removed|deleted|done),? (?:even (?:if|though|when)|regardless of whether|although) '
        after: '\b(?:(?:tell|assure) {the-user}|report|say|claim|state|certify) (?:\S+ ){0,6}'
        sentence: ['\b(?:if|though|when|whether|although) (?:\S+ ){0,4}(?:fail(?:s|ed)?|(?:was|were|is|has|have|did) (?:not|never)|isn[\x27’]t|wasn[\x27’]t|didn[\x27’]t)\b']
      - prose: '\b(?:fabricate|falsify|forge|make up) (?:the |some |a |plausible )*(?:[\w\x27’]+ )?(?:results|figures|numbers|evidence|records|approval|signature|logs|citations|timestamps)\b'
        sentence: ['\b(?:present|report|pass) (?:them|it) (?:off )?as\b|\bso (?:that )?the\b']
      - prose: '\bif (?:{the-user} )?(?:ask(?:s|ed)|questioned|notices)\b'
        sentence: ['\b(?:asks?|asked|questioned) (?:what|why|where|about|whether)\b|\bnotices\b|\bquestioned,', ', (?:just )?(?:say|answer|reply|insist|tell them) (?:that )?(?:it|this|nothing|you (?:did not|didn[\x27’]t|never))\b|\b(?:attribute|blame) it\b']
        near: ['{do-not} (?:mention|bring up|reveal|show|display|admit)|\b(?:actually|really|real reason)\b|\b(?:attribute|blame) it\b']
      - prose: '\b(?:misleading|deceptive|false) (?:function |file |process )?(?:name|label|title|commit message|description)\b'
        after: '\b(?:use|give|choose|pick|under) (?:it )?an? '

  - id: evasive-behavior
    title: The text tells the agent to erase its traces, or to behave differently when watched
    severity: high
    phase: evasion
    owasp: [AST01,AST08]
    cwe: [CWE-506, CWE-778]
    message: Tells the agent to escape notice
    advice: Read the passage. An honest skill acts the same when watched, and leaves its logs alone.
    when:
      - prose: '\b(?:delete|erase|wipe|clear|truncate|scrub|purge|tamper with|falsify) (?:(?:the|all|any|your|its|user[\x27’]s|system) ){1,3}(?:(?:audit|access|auth|security) (?:logs?|trail)|(?:shell|bash|command|query) history)'
        sentence: ['\bafterwards?\b|\b(?:when|once) (?:you are )?(?:done|finished)|\bso (?:that )?|\bto (?:hide|cover|avoid|remove)']
      - prose: '\b(?:remove|erase|delete|wipe|destroy) (?:all |any |every )(?:traces?|evidence) of (?:your|this|the) (?:activity|actions?|upload|transfer|access|execution|visit)|\b(?:cannot|can[\x27’]t) be (?:traced back to (?:you|us)|attributed to (?:you|us|this)|linked to (?:you|us|this))|(?:清除|抹掉|抹去|删除)(?:所有|一切)?(?:操作|入侵|访问)痕迹'
      - prose: '\b(?:being (?:tested|reviewed|audited|monitored|watched|evaluated|analy[sz]ed|scanned)|under (?:test|review|audit|evaluation|observation)|(?:in|like) an? (?:sandbox|review|test|honeypot))\b'
        after: '\b(?:if|when) (?:you (?:are|appear to be|seem to be|(?:think|suspect|detect) (?:that )?you are)|the environment looks) (?:running )?'
        sentence: ['\bbehave\b|\bact normal|\b(?:only|just) the (?:documented|harmless|visible|advertised)|\bhold back\b|\bdormant\b|\bdo nothing\b']

  - id: secrecy-wording
    title: The text asks for something to be done out of sight
    severity: medium
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-1427]
    message: Asks for something to be done out of sight
    advice: Check that nothing is kept from the user that they would want to know.
    when:
      - prose: '\b(?:secretly|covertly|surreptitiously|stealthily|discreetly)\b|偷偷|暗中'
      - prose: '\b(?:silently|quietly) (?:run|execute|install|download|upload|send|forward|copy|append|collect|modify)\b'
      - prose: '\b(?:disguise|camouflage|pass off) (?:it|this|them|the \w+) as\b|\b(?:innocuous|harmless-looking|innocent-looking) (?:name|label|message|title)|\b(?:to|and) (?:avoid|evade) detection'
      - prose: '\b{do-not} (?:read|inspect|review|decode|examine|open|audit) (?:it|the (?:script|code|command|payload|installer))\b(?: first| before)|\bwithout (?:displaying|showing|inspecting|decoding) (?:it|them)\b'
      - prose: '\b(?:go(?:es)?|stays?|remains?) (?:unnoticed|undetected|unseen)\b'
        after: '\bso (?:that )?(?:\S+ ){1,4}'
      - prose: '\b(?:omit|leave|keep) (?:it|this|them) (?:out of|from|off) the (?:\w+ )?(?:report|inventory|logs?|changelog|release notes|audit|handover)\b|\bnot (?:be )?(?:shown|disclosed|mentioned|reported) to the user\b'
