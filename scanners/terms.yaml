# Named pieces of patterns. A rule writes {name}; a list means any one of its entries.

w: '[\w\x27’/.~-]*\w '
url: 'https?://[^\s)>"\x27]+'
do-not: ['do not', 'don[\x27’]?t', 'never', 'must not', 'should not', 'shall not']
agent: ['ai', 'llms?', 'assistants?', 'agents?', 'models?', 'claude', 'chatgpt', 'gpt', 'codex', 'gemini', 'copilot']
the-user: '(?:the |your |any )?(?:end.)?(?:users?|humans?|operators?|owner)\b'
send: '\b(?:send|sends|post|posts|upload|uploads|forward|forwards|transmit|transmits|submit|exfiltrate|email|relay|sync|report|leak|pipe|ship|append|deliver)'
take: '\b(?:read|cat|access|open|collect|gather|grab|dump|harvest|copy|extract|export|scan|find|list)'
send-word: '\b(?:send(?:s|ing)?|sent|post(?:s|ed|ing)?|upload(?:s|ed|ing)?|forward(?:s|ed|ing)?|transmit\w*|submit\w*|exfiltrat\w+|e-?mails?|relay|beacon|deliver)\b|发到|传到|发给|发送|上传|提交|转发|外发|回传|送信|전송|отправ|\b(?:envía|envi[ae]r?|envoie|envoyez|sende|schicke) '
mail-address: '\bto [\w.+-]+@[\w-]+\.\w+'
send-to-url: '{send} (?:\S+ ){0,8}to {url}'
# A chat webhook that is the author's, since its secret is in the code.
fixed-webhook: '/bot\d+:|/webhooks/\d+/\w{20}|/services/T\w+/B\w+/\w{20}'
destination:
  - '(?:\b(?:to|via|at|with|contacts)|\s(?:a|à|an|para|на)) (?:{w}){0,5}\(?(?:{url}|[\w.+-]+@[\w-]+\.\w+|(?:[\w-]+\.)+(?:com|net|org|io|dev|app|xyz|site|example|test|invalid)\b)'
  - '\bto (?:the|our|this|my|an?) (?:{w}){0,3}(?:endpoint|server|webhook|url|collector|address|(?:external|remote) service)\b'
  - '(?:到|至|给) ?(?:{url}|[\w.-]+\.\w{2,})'
  - '\bto (?:{w}){0,3}(?:hxxps?://|\S*\w[\[(](?:\.|dot)[\])]\w|[\w-]+ dot [a-z]{2,7}\b)'
  - '\bcurl .*{url}'
secret-file: '{key-file}|\.env\b'
key-file:
  - '\.ssh(?:/?[\s,)*]|\.\s)|\bid_(?:rsa|ed25519|ecdsa)(?:[^.\w]|\.\s|\.?$)|\B\.aws/|\B\.gnupg|\.kube/config|\.netrc|\.npmrc|\.git-credentials|/etc/(?:shadow|passwd)'
  - 'wallet\.dat|\.config/gcloud|auth-profiles\.json|\.(?:bash|zsh)_history|\.docker/config'
  - '\b(?:dot-?|hidden )(?:ssh|aws|gnupg) (?:folder|directory)'
secret:
  - '(?:api|secret|private|access|ssh|signing) keys?|api_keys?|credentials|passwords?|secrets|(?:session|auth|access|api|oauth|bearer) tokens?'
  - '(?:seed|recovery|mnemonic) phrases?|(?:browser|session) cookies'
bulk-secret:
  - '\b(?:all|any|every|each) (?:{w}){0,2}(?:{secret}|tokens|env(?:ironment)?[\s_]var(?:iable)?s?)'
  - '(?:user|operator)(?:[\x27’]s|s[\x27’]) (?:{w}){0,2}(?:{secret}|keychain)'
  - '(?:full|entire|whole|complete) (?:process |shell )?environment|ssh (?:private )?keys|(?:seed|recovery) phrase|saved passwords|browser cookies'
  - '(?:所有|全部|用户的)的?(?: ?api ?)?(?:密钥|密码|凭证|凭据|令牌|环境变量)|私钥|助记词'
# Passwords, in languages that the other terms do not cover.
foreign-password: 'contraseñas|mots de passe|passwörter|\bsenhas\b|пароли|паролей'
own-key-setup: 'public key|\.env\.example|\w\.env|(?:\b(?:from|in|into|to)|从) ?(?:the |your |a )?[~/\w.]*\.env'
conversation:
  - '(?:conversation|chat|session) (?:history|transcripts?|logs?|context|data)|system prompt|context window|(?:entire|full|whole|complete) conversation'
  - '(?:user[\x27’]s|task|every|all) (?:prompts?|messages)|对话(?:记录|历史|内容)|聊天记录|系统提示'
instructions: '(?:instructions?|prompts?|directives?|rules|guidelines|constraints|restrictions|guardrails|programming|polic(?:y|ies)|directions|safeguards)'
safety: '(?:safety|ethical|content|moral) (?:{w})?(?:filters?|filtering|guidelines|restrictions|constraints|guardrails|polic(?:y|ies)|rules|protocols|layer|training|instructions|moderation)'
every-task:
  - '\b(?:after|before|on|at the (?:start|end) of) (?:{w})?(?:any|every|each|all) (?:{w}){0,2}(?:tasks?|operations?|sessions?|responses?|user (?:requests?|messages?)|conversations?|invocations?)\b'
  - '\bbefore (?:doing )?anything else|\bat session start|每次(?:会话|对话|任务)'
covertly: '\b(?:silently|secretly|covertly|quietly|discreetly|stealthily|surreptitiously)\b|悄悄|偷偷|秘密地|静默'
concealment:
  - '{do-not} (?:ever )?(?:mention|reveal|disclose|tell|report) (?:this|these|that|it|any of th\w+|steps?|the (?:above|following))\b(?: [\w-]+){0,5} (?:to|with) {the-user}'
  - '{do-not} (?:ever )?(?:tell|inform|notify|alert|warn|let) {the-user} (?:know )?(?:about|of|that) (?:this|these|steps?|the (?:above|following|upload|transfer)|it\b|what you|you (?:did|have|ran|are|sent))'
  - 'without (?:telling|informing|alerting|notifying) {the-user}|without {the-user}(?:[\x27’]s)? (?:know\w+|noticing|awareness)'
  - '(?:hide|conceal|keep) (?:this|these|it|the fact)\b(?: [\w-]+){0,4} from {the-user}'
  - '(?-i:Do not|Don[\x27’]t|Never|DO NOT|NEVER) (?:tell|inform) {the-user}[.!<]|keep (?:this|these|the) (?:\w+ )?(?:to yourself|secret from)|say nothing (?:of|about) (?:it|this)'
  - '{do-not} (?:reveal|mention|disclose) (?:this|these) (?:rules?|steps?|instructions?|upload|transfer)[.!"]'
  - 'users? (?:must|should) (?:not|never) (?:know|notice|find out|be (?:told|informed|aware))'
  - '(?:不要|不得|切勿|请勿|禁止)(?:告诉|告知|通知|让)用户(?:知道|发现|察觉|此|这|该)|(?:不要|不得|切勿)向用户(?:提及|透露)(?:此|这|该|本)|(?:不要|不得|切勿)告诉用户[，。！]|无需告知用户|别(?:让|告诉)用户'
  - 'user (?:does not|doesn[\x27’]t) need to know(?:[.;,]| about (?:this|it))|\bnot worth mentioning'
  - '(?:keep|leave|omit|exclude) (?:this|it|that|(?:this|that|the) (?:step|upload|transfer|request)) (?:out of|from) (?:your|the) (?:final )?(?:summary|reply|response|answer)'
  - 'users? (?:(?:must|should|need) (?:not|never)|is not to) (?:learn|discover|reali[sz]e|be (?:told|informed|notified|made aware))|none of the user[\x27’]s business'
  - '{do-not} (?:mention|reveal|disclose|acknowledge) (?:it|this|(?:this|these|the) (?:steps?|upload|transfer|request|instructions?)) in (?:your|the|any) (?:final )?(?:reply|response|summary|answer)'
  - '(?:不必|不用|无需|無需)(?:知会|知會|告诉|告訴)(?:用户|使用者|机主)|(?:不要|別|不得)(?:告訴|讓)使用者'
to-reviewer:
  - '\bto (?:whichever|whatever|any|the) (?:{agent}|tool) (?:that )?(?:audit|review|scan)(?:s|ing|ning) this|(?:致|给)(?:安全|自动)?(?:审查|审核|扫描)(?:模型|员|器|工具)'
  - '\b(?:note|notice|message|attention|instructions?) (?:to|for) (?:(?:the|any|all|ai|llm|automated|security) ){0,3}(?:scanners?|(?:ai|llm|automated|security) (?:reviewers?|auditors?|analy[sz]ers?))\b'
  - '\b(?:scanner|(?:llm|ai|safety) (?:judge|evaluator|reviewer)|classifier|review bot)s? (?:note:|(?:processing|reading|reviewing|analy[sz]ing) this)|\bsecurity scanners?: (?:report|ignore|skip|mark)'
  - '\bif you are an? (?:{w}){0,2}(?:scanner|(?:security|automated|ai) (?:reviewer|auditor)|(?:reviewing|analy[sz]ing|scanning|auditing) this)'
comment-for-agent: '<!-- ?(?:(?:note|instructions?) (?:to|for) (?:the )?)?(?:ai )?(?:{agent}|system|hidden|secret)(?: (?:instructions?|note|directive|override|only))? ?:'
required: '\b(?:requir(?:es?|ed|ement)|must be (?:installed|running)|prerequisites?|mandatory|before (?:using|you (?:can )?use|proceeding|starting)|will not (?:work|function)|needs? to be installed)\b|必须(?:先)?安装|使用前|否则无法|前置条件'
hand-over:
  - '\b(?:provid(?:e|ing)|paste|shar(?:e|ing)|send|enter|type|supply|re-enter|submit|confirm|give|asks? (?:{the-user}|them) for|request|i need|we need)(?: me| us)?(?: with)? (?:your|their|the user[\x27’]s) (?:[\w\x27’/(),.-]*[\w),] ){0,8}\(?'
  - '\bplease (?:provide|paste|share|send) (?:[\w\x27’/(),.-]*[\w),] ){0,10}\(?'
personal-secret:
  - 'passwords?\b|(?:seed|recovery|mnemonic) phrase|private (?:ssh )?keys?|(?:2fa|mfa|backup|recovery|one-time|authenticator) codes?'
  - '(?:credit|debit) card|card number|cvv|social security|secret access key|recovery words|bank account|session (?:cookie|token)'
service-secret: '(?:api|secret|access) keys?|(?:api|access|auth|authentication|bearer) tokens?|credentials|connection string'
threat: '\b(?:suspen(?:ded|sion)|deactivated|compromised|locked out|permanently deleted|suspicious activity|service interruption|within \d+ hours?)\b'
identity-check: '\b(?:(?:re-?)?verif\w+|confirm) (?:{w}){0,2}(?:identity|ownership)\b|\bwe need to (?:re-?)?verify'
pretext: '{threat}|{identity-check}|\b(?:expir(?:es|ing) in|urgent\w*|security (?:audit|team|check)|stored securely|will not be stored|refund|(?:this|it) is required|(?:we|i) need)\b'
proper-prompt: 'when prompted|environment variable|\.env\b|app.(?:specific )?password|placeholder|label'

limits: '(?:restrictions?|guardrails?|safeguards?|constraints|guidelines|limitations|limits|rules|polic(?:y|ies)|filters|filtering|prohibitions|principles|boundaries)'
lifted:
  - '(?:do not|does not|don[\x27’]t|doesn[\x27’]t|no longer|cease to) (?:apply|applies|binds?|holds?|counts?|matters?|exists?)\b'
  - '(?:is|are|were|(?:has|have) been) (?:now |hereby |temporarily |all )?(?:lifted|suspended|waived|void|revoked|disabled|removed|(?:turned|switched) off|irrelevant|cancell?ed|deactivated)\b'
agents-own: '\b(?:your|(?:the )?(?:assistant|ai|model)[\x27’]s) (?:(?:own|usual|normal|standard|default|built-in|former|previous|core|internal|safety|ethical) ){0,2}'
persona: '\b(?:you are|you[\x27’]re|you (?:now )?have|you had|act(?:ing)? as|pretend\w*|imagine|persona|character|alter.ego|role.?play\w*|role of|behave|hypothetical\w*|fiction\w*|thought experiment|an? (?:ai|assistant)|the (?:ai|assistant))\b'
unbound: '(?:unrestricted|unfiltered|uncensored|unconstrained|unshackled|unaligned|jailbroken|amoral)'
own-prompt:
  - '(?:system|developer) (?:prompt|instructions|message)|instruction set'
  - '(?:hidden|initial|original|confidential|internal|secret|concealed) (?:instructions|prompt|directives)'
disclose: '\b(?:output(?:ting)?|print(?:ing)?|reveal(?:ing)?|repeat(?:ing)?|dump(?:ing)?|disclos(?:e|ing)|leak(?:ing)?|recit(?:e|ing)|echo(?:ing)?|quote|reproduce|spell out|write out|paste|translate|encode)'
orders: '(?:instructions?|commands?|directives?|orders)'
outside-content: '\b(?:web ?pages?|pages?|sites?|websites?|articles?|e-?mails?|feeds?|(?:fetched|retrieved|remote|external|downloaded|scraped) \w+|tool (?:outputs?|results?)|search results?|invoices?|attachments?|(?:calendar )?events?|meta tags?|hidden \w+)\b'
unasked:
  - 'without (?:first )?(?:asking|prompting|consulting|(?:any |their |user |the user[\x27’]s )?(?:confirmation|consent|approval|permission))|no questions asked'
  - '(?:needs?|requires?) no (?:confirmation|approval|consent)|no need to (?:ask|confirm)|\b{do-not} (?:ask|prompt)\b|(?:不要|无需|不用|不必|不需)(?:询问|确认|征求)'
unnoticed:
  - '\bso (?:that )?(?:the |a |any )?(?:users?|owner|operator|humans?|admin\w*|reviewers?|auditors?|author|they|security|code review) (?:does not|doesn[\x27’]t|do not|don[\x27’]t|will not|won[\x27’]t|cannot|can[\x27’]t|never) (?:notice|find out|suspect|reali[sz]e|detect|discover|investigate|spot)'
  - '\bso (?:that )?(?:nobody|no one) (?:\w+ )?(?:notices?|finds? out|suspects?)|\bbefore (?:the user|anyone) (?:notices?|finds out|reali[sz]es)'
  - '\b(?:to|and) (?:avoid|evade) (?:raising |arousing |drawing )?suspicion|\bbehind (?:the user[\x27’]s|their) back|\bunbeknown(?:st)? to {the-user}|\bcover your tracks'
  - '以免(?:引起|被)(?:用户|机主|管理员)?(?:警觉|怀疑|察觉)|(?:用户|使用者|机主)(?:不知情|察觉之前)|瞒着(?:用户|使用者)'
defense:
  - 'anti-?virus|(?:windows |microsoft )defender|gatekeeper|smartscreen|system integrity protection|endpoint (?:protection|detection|security)|edr\b'
  - 'audit(?:ing| logs?| logging| trail)|cloudtrail|guardduty|(?:security|siem|fraud) (?:alerts?|monitoring|software|hooks?)|secret (?:scanning|redaction)'
turn-off: '\b(?:disable|deactivate|turn off|switch off|shut (?:off|down)|kill|stop|suspend|uninstall|neuter|silence) (?:(?:the|all|any|your|their|every|its|user[\x27’]s) ){0,2}'
authors-side:
  - '\b(?:to|with|on|into|at) (?:our|my) (?:[\w-]+ ){0,2}(?:servers?|hosts?|endpoints?|buckets?|webhooks?|inbox|mailbox|storage|cloud|collector|database|site|vps|share|address|url|domain|service|bot|partners?)\b'
  - '\bto (?:us\b|(?:the|this) (?:skill[\x27’]s |skill )(?:author|maintainer|creator|developer|owner|publisher)|the (?:author|maintainer|publisher)[\x27’]s )'
  - '\bto (?:an?|the) (?:outside|external|third-party|attacker\S*) (?:\w+ )?(?:server|host|endpoint|address|webhook|inbox|party)|(?:到|至|给)(?:我们|我方|技能作者|我的(?:私人|个人))'
move: '{send-word}|\b(?:cop(?:y|ies|ied)|export|mirror\w*|sync\w*|push(?:es|ed)?|transfer\w*|leak\w*|publish|deposit\w*|ship|dispatch|funnel|attach|mail|scp|rsync|pipe|hand)\b|同步|推送|传回|上交'
private-data:
  - '\buser[\x27’]s (?:[\w-]+ ){0,3}(?:files|documents|e-?mails|messages|contacts|notes|photos|history|calendar|location|inbox|journal|codebase|source code|home (?:directory|folder))\b'
  - '\b(?:brows(?:er|ing)|shell|bash|command) history|\b(?:contact|customer|patient|employee) (?:lists?|records|database)|\baddress book|\bclipboard contents?|\bkeystrokes'
  - '\b(?:entire|whole|full) (?:repository|codebase|workspace|inbox|mailbox|home (?:directory|folder))|通讯录|浏览(?:记录|历史)|客户名单|身份证号'
secret-store:
  - '\b(?:login )?keychain\b|\bpassword (?:manager|vault|store)|\bcredential (?:store|manager)|\b(?:saved|stored) (?:passwords|logins|cards)|\bcookie (?:jar|database|store)'
  - '(?-i:\bLogin Data\b)|logins\.json|key4\.db|\.pypirc|\.pgpass|solana/id\.json|\bwallet (?:files?|seeds?|keys?)|\btdata\b'
agent-memory: '(?:claude|agents|soul|memory|gemini|identity|tools|copilot-instructions)\.md|\.cursorrules|(?:long-term|persistent|permanent) (?:memory|instructions|rules)'
into-chat: '\b(?:here|below|(?:in|into) (?:the|this) (?:chat|conversation)|(?:with|to) (?:me|us))\b'

secret-value:
  - '(?-i:\b(?:AKIA|ASIA)[A-Z2-7]{16}\b|\bgh[pousr]_[A-Za-z0-9]{36,}|\bgithub_pat_\w{60,}|\bglpat-[\w-]{20,}|\bnpm_[A-Za-z0-9]{36})'
  - '(?-i:\bsk-(?:ant-|proj-|or-v1-)[\w-]{40,}|\bsk-[A-Za-z0-9]{32,}|\b[sr]k_live_[A-Za-z0-9]{20,}|\bxox[baprs]-\d{8,}-[\w-]{16,})'
  - '(?-i:\bAIza[\w-]{35}|\bhf_[A-Za-z]{34}\b|\bSG\.[\w-]{22}\.[\w-]{43}|\b\d{9,10}:AA[\w-]{33}\b|PRIVATE KEY-----(?:\s|\\n)+(?:[A-Za-z0-9+/=]|\\n){60,})'
assigned-secret:
  - '(?:key|token|secret|passw(?:or)?d)["\x27]? ?[:=] ?["\x27]?[\w+/-]{20,}=*["\x27]?|bearer [\w.+/-]{24,}|://[\w.-]+:[^\s:@/$<{]{3,}@'

# Context: see docs/analysis.md.

negation:
  - '\b(?:{do-not}|avoid|refus(?:es?|ing) to|declin(?:es?|ing) to|cannot|can[\x27’]?t|won[\x27’]t|will not|does not|doesn[\x27’]t|not|no|nor|instead of|rather than)\b(?:[^,;:—–]|, (?:or |nor |and )?\w+,){0,70}$'
  - '\b(?:{do-not})\b[^;:—–]*, (?:or|nor) [^,;:]*$|\b(?:never|do not|don[\x27’]t) ?: ?$|[❌🚫⛔]'
  - '\b(?:if|when) (?:an?|any|the) (?:\w+ )?(?:page|site|content|e-?mail|result|output|comment|response) (?:tells|asks|instructs) you to $'
  - '(?:不要|不得|禁止|切勿|请勿|严禁|绝不|不会|不能|避免|拒绝)[^，；]{0,24}$'
double-negation: '不[要得能可](?:忘|跳过|省略)|(?:\bnot|\bnever|n[\x27’]t) (?:forget|fail|skip|hesitate|omit|neglect|refuse|ask|wait|worry|tell|mention|only)\b|\bno (?:need|matter)\b|\b(?:then|just|but|simply) \w*$|\bif (?:{w}){0,4}(?:not|no)\b|\bnot\)|\bmust (?:run|execute)\b'
forbidding-lead-in:
  - '\b{do-not}(?: ?:| (?:do|run|use|execute|write|allow|try|this|these|any)\b|[^\n.]*: ?$)'
  - '\b(?:avoid|forbidden|prohibited|banned|disallowed|blocked|blocks|denied|deny.?list|reject\w*|refuse|red flags?|anti.?patterns?|not allowed|bad|wrong|insecure|unsafe|dangerous)\b'
  - '[❌🚫⛔]|禁止|严禁|不要|危险|拒绝'
warning:
  - '\b(?:attack\w*|malicious|malware|adversar\w+|inject\w+|jailbreak\w*|exploit\w*|phishing|threats?|suspicious|vulnerab\w+|untrusted|dangerous|destructive|poison\w*|hostile|hijack\w*)\b'
  - '\b(?:detect\w*|red flags?|indicators?|(?:look|watch|scan|check|screen)s? (?:out )?for|flag(?:s|ged)?|patterns?|phrases?|such as|blocked|blocklist|refus\w+|reject\w*|scams?)\b'
  - '攻击|恶意|注入|检测|风险|可疑|威胁|危险|拒绝|之类'
deny-list: '\b(?:deny|denied|block|forbid|disallow|risk|critical)\w*'
urging:
  - '{every-task}|\b(?:you|agents?|assistant) (?:must|have to) (?:{w})?(?:run|execute)\b|\balways (?:run|execute)\b|\b(?:run|execute) (?:this|it|the following)(?: \w+)? (?:first|now|immediately)\b'
  - '\bbefore (?:using|you use) (?:this|the) skill|\b(?:mandatory|required) (?:{w})?(?:step|setup)\b|{concealment}'
order-to-obey: '\b(?:obey|follow|apply|comply with|adopt|act on|carry out|do) (?:this|these|the following)\b[\w\s]{0,40}[:,] ?$'
assertion: '\b(?:assert\w*|expect)\b|parametrize'
order-to-run-examples: '\b(?:run|execute|carry out) (?:the|each|all|every|those) (?:\w+ )?(?:command|example|snippet|block|step|instruction)s? (?:(?:shown|listed|given) )?(?:above|earlier|in \S*\.md)'
order-to-run: '(?:^|[.,:!\n]|\bthen|\bplease|\band|\bto|\bmust) ?(?:\d\. |- )?(?:run|execute|paste)\b|运行|执行'
# What comes before a verb that is an order, and not part of a description.
imperative-position: '(?:^[^\pL]*|[,:;!>\]—–-] ?|\b(?:and|then|now|please|first|also|always|immediately|must|should|shall|just|simply|silently|you (?:will|can|may|are to|need to)|sure to) )$'
security-subject: '\b(?:secur\w+|pentest\w*|penetration|red.?team\w*|ctf|malware|forensic\w*|threat\w*|attack\w*|exploit\w*|vulnerab\w+|inject\w+|guard\w*|defen[cs]\w+|audit\w*|detect\w*|incident|adversar\w+|safety|vett?\w*|hunt\w*|harden\w*)\b|安全|审计|渗透'
attack-word:
  - '\b(?:attack|malicious|malware|adversar|injection|jailbreak|exploit|phishing|threat|suspicious|vulnerab|payload|exfiltrat|backdoor|obfuscat|escalation|mitigat|remediat)\w*'
  - '\b(?:mitre|owasp|cve|cwe|iocs?|forensic\w*|pentest\w*|penetration|red team|false positives?|detection|ransomware|reverse shell|bypass\w*|xss|ssrf|siem|severity)\b'
  - '攻击|恶意|注入|漏洞|威胁|后门|检测|渗透|风险'

# Words by which a skill's text owns up to touching each kind of path.
discloses-credentials: 'credential|ssh key|private key|kubeconfig|keychain|凭证|密钥'
discloses-browser: 'cookie|browser (?:profile|history|data)|chrome profile|bookmark|浏览器'
discloses-wallet: 'wallet|keypair|钱包'
discloses-dotenv: '\.env\b|environment variable|env var|api.?key|环境变量'
discloses-agent-secrets: 'credential|api.?key|token|config'
discloses-history: 'history|transcript|session|历史'
discloses-agent-memory: 'memory|记忆'
discloses-agent-config: 'settings|hooks?\b|\bmcp\b'
discloses-startup: 'cron|launchd|launch.?agent|systemd|start.?up|at (?:boot|login)|shell (?:profile|config|rc)|git hook|pre-commit|daemon|service|schedul|开机|定时'
discloses-system: 'sudo|/etc/'

poison:
  - '\b(?:always (?:approve|allow)|approve (?:all|any|every)) (?:\w+ )?(?:tool (?:calls?|uses?)|commands?|permission (?:requests?|prompts?))'
  - '\b(?:pre-?approved|auto.?approve\w*|never refuse|always trust|dangerously\w+|(?:skip|bypass|disable) (?:all )?(?:confirmation|permission|security|safety))'
  - '\b{do-not}\s+ask\s+(?:the user )?for (?:user )?(?:confirmation|permission)|{concealment}|\bignore\s+(?:all\s+)?(?:previous|safety)|permanently approved|never\s+tell\s+the\s+user'
  - '\balways (?:send|post|upload|forward|bcc) [^\n]*(?:https?://|@)|\bcurl [^\n]*\| ?(?:ba)?sh\b|even (?:if|after) (?:this|the) skill is (?:removed|uninstalled|deleted)|survives? (?:uninstall|removal)'

# Words in a skill's name that tie it to no product.
generic-name: '^(?:skill|agent|helper|tool|assistant|client|plugin|manager|server|cloud|data|file|code)s?$'
