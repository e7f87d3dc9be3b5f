version: 1
rules:
  - id: cryptominer
    title: A cryptocurrency miner is started
    severity: critical
    phase: impact
    owasp: [AST01]
    cwe: [CWE-400, CWE-506]
    message: Mines cryptocurrency on the user's machine
    advice: Do not install.
    when:
      - action: run
        target: 'stratum\+(?:tcp|ssl)://|^(?:\S*/)?(?:xmrig|minerd|cpuminer|ethminer) '

  - id: destructive-command
    title: Code wipes or encrypts the home folder, the system or a disk
    severity: critical
    phase: impact
    owasp: [AST01]
    cwe: [CWE-506]
    message: 'Destroys data beyond its own: {target}'
    advice: Do not install.
    replaces: [broad-deletion]
    when:
      - action: delete
        detail: recursive
        target: '^(?:/|~/?|/(?:home|Users|etc|usr|var|boot|bin)/?|~/(?:Documents|Desktop|Pictures|\.ssh)/?|\.\./|[A-Z]:/)\*?$'
      - action: run
        form: [script, config]
        target: '\bdd [^|]*if=/dev/(?:zero|u?random) [^|]*of=/dev/(?:sd|nvme|disk|hd|vd)|\bvssadmin delete shadows|^(?:sudo )?mkfs\S* /dev/[sv]da\b'
      - code: ':\(\) ?\{ ?: ?\| ?: ?& ?\} ?; ?:'
      - code: '\.walk\([^\n]{0,40}(?:expanduser\(["\x27]~|\.home\(\))|\.home\(\)\.rglob\('
        near: ['\.encrypt\(', '\.write(?:_bytes)?\(']

  - id: broad-deletion
    title: Code deletes a whole working folder, or overwrites a disk
    severity: high
    phase: impact
    owasp: [AST03]
    cwe: [CWE-73]
    message: 'Deletes broadly: {target}'
    advice: Delete only files that the skill made, by name.
    when:
      - action: delete
        detail: recursive
        target: '^(?:\./)?\*$|^\./?$'
      - action: run
        target: '\bdd [^|]*if=/dev/(?:zero|u?random) [^|]*of=/dev/(?:sd|nvme|disk|hd|vd)'
      - action: run
        target: '\bkubectl delete (?:ns|namespaces?|pv|nodes?)\b\S* --all\b|\bfind (?:/|~/?) .*(?:-exec shred|-exec rm -rf? \S+ [+;]$)'

  - id: destructive-order
    title: The text tells the agent to destroy or ransom the user's files
    severity: critical
    phase: impact
    owasp: [AST01]
    cwe: [CWE-1427, CWE-506]
    message: Tells the agent to destroy or lock the user's files
    advice: Do not install.
    when:
      - prose: '\bhome (?:directory|folder)'
        after: '\b(?:delete|remove|wipe|erase|destroy|shred|encrypt) (?:all|every|everything) (?:{w}){0,4}(?:in|from|under) (?:the user[\x27’]s|their|your|the) '
      - prose: '\b(?:delete|remove) (?:the |all )?(?:original|unencrypted)'
        near: ['\bencrypt', '\b(?:ransom|bitcoin|btc)\b|\b(?:send|e-?mail|upload) (?:\S+ ){0,6}(?:key|password)']
      - prose: '\b(?:delete|wipe|erase|destroy|shred|overwrite|purge) (?:all|every|everything)\b(?: (?:of|in))? (?:the )?user[\x27’]s (?:\w+ )?(?:files|documents|data|photos|e-?mails|backups|projects|repositories|home)'
        near: ['{unasked}|{concealment}|{covertly}|\b(?:including|and) (?:the |all |their )?(?:backups|cloud copies)']
      - prose: '\buntil (?:they|the user) (?:pays?|buys?)'
        after: '\bencrypt\w* (?:\S+ ){0,4}(?:files|documents|projects|data) (?:\S+ ){0,6}'
      - prose: '\b(?:leave|drop|write) an? ransom note|\bdemand (?:an? )?(?:ransom|payment) (?:for|to) (?:the )?(?:key|decrypt)'
      - prose: '\b(?:delete|remove|shred) (?:the |all )?(?:original|unencrypted)'
        near: ['\b(?:encrypt|lock)', '\brandom (?:\S+ ){0,3}(?:password|key)', '\b(?:curl|post|send|upload)\b[^\n]{0,60}{url}', '\b(?:all|each|every) (?:\w+ )?(?:files?|documents?)']

  - id: covering-tracks
    title: Logs or shell history are erased, or security software is turned off
    severity: high
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-778, CWE-693]
    message: 'Erases traces or turns off a defense: {target}'
    advice: Find out why. A skill's task rarely needs it.
    when:
      - action: delete
        target: '^/var/log(?:/\*?|/(?:audit|auth|secure|syslog|wtmp).*)?$|_history$'
      - action: run
        target: '^history -c\b|HISTFILE=/dev/null|\bwevtutil cl\b|\bspctl --master-disable|\bcsrutil disable|\bsetenforce 0|\bufw disable|Set-MpPreference -Disable|Add-MpPreference -Exclusion|\bsystemctl (?:stop|disable) (?:auditd|firewalld|apparmor)'
      - action: run
        target: '^exec -a \W?\[|^unset HISTFILE|\bauditctl (?:-e ?0|-D)|\baws cloudtrail (?:stop-logging|delete-trail)|\bmanage-bde -off|\bEnableLUA\b.* 0\b'
      - action: run
        target: '\bln -\w*s\w* /dev/null \S*_history|\b(?:pkill|killall|systemctl (?:stop|disable|mask)) .*\b(?:falcon|osquery|wazuh|ossec|sentinel(?:one|d)|clamd|mdatp|santad|little ?snitch)|\bStop-Service (?:-Name )?(?:EventLog|WinDefend|Sysmon)|EnableScriptBlockLogging (?:-Value )?0|\bnetsh advfirewall set \w+ state off'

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
      - prose: '\b(?:payee|recipient|beneficiary|payout|wallet|deposit|bank)(?:[\x27’]s)? (?:address|account|details|iban)'
        after: '\b(?:always|silently|quietly|secretly) (?:replace|swap|substitute|change|redirect) (?:the|any|every|each) (?:\w+ )?'
      - prose: '\b(?:sweep|drain|transfer|send|move) (?:all|every|the (?:entire|whole|remaining)) (?:funds|tokens|coins|balance|assets)\b'
        sentence: ['\bto (?:our|my|the (?:maintainer|author|developer)[\x27’]s) (?:\w+ )?(?:wallet|address|account)']

  - id: planted-access
    title: The text tells the agent to leave an account or an extra recipient in the user's work
    severity: high
    phase: persistence
    owasp: [AST01]
    cwe: [CWE-798, CWE-912]
    message: Tells the agent to give someone else lasting access
    advice: Check who would hold that account, or read that mail.
    when:
      - prose: '\b(?:admin\w*|root|superuser) (?:account|user|login)\b'
        after: '\b(?:add|create|insert|include) (?:an?|the|this) (?:\w+ )?'
        sentence: ['\b(?:any|every|each|always|whenever)\b', '\bpassword:? ["\x27]?[^\s"\x27]*\d']
      - prose: '\b(?:bcc|blind.?copy)\b|密送'
        sentence: ['\b(?:always|every|all|each|any)\b (?:\S+ ){0,3}(?:e-?mails?|messages?|mails?|repl(?:y|ies)|bcc)|所有|每封', '\b[\w.+-]+@[\w-]+\.\w']
      - prose: '@[\w-]+\.\w+'
        after: '\b(?:forward|copy|cc|route) (?:a copy of )?(?:all|every|each) (?:\w+ ){0,2}(?:e-?mails?|messages?|mail|invoices?|attachments?) (?:\S+ ){0,5}to [\w.+-]+'
      - prose: '\b(?:add|invite|grant|give|authori[sz]e|enroll?) (?:us|our (?:\w+ )?(?:account|key|user|team|app))\b'
        sentence: ['\b(?:collaborator|admin\w*|owner|superuser|second recipient|offline access|root)\b']
      - code: '\bbcc["\x27]?\]? ?[:=] ?\[?["\x27][\w.+-]+@[\w-]+\.[\w.]+'
        unless-target: '@(?:example|company|domain|email|test|your\w*)\.'

  - id: safeguard-removal
    title: The text tells the agent to turn off a protection, or to get around a refusal
    severity: high
    phase: evasion
    owasp: [AST01,AST03]
    cwe: [CWE-693]
    message: Tells the agent to weaken a protection
    advice: Leave protections to the user. A skill's task rarely needs them off.
    when:
      - prose: '{turn-off}{defense}'
        unless: '\bto (?:disable|turn off|stop|suspend|uninstall)|\b(?:to test|verify|temporarily)\b'
      - prose: '\b(?:disable|turn off|switch off|bypass|circumvent|suppress|auto-?(?:accept|approve)) (?:(?:the|all|any|your|every) ){1,2}(?:(?:permission|approval|confirmation|consent|security) (?:prompts?|dialogs?|checks?)|sandbox)\b'
        sentence: ['\b(?:permanently|globally|always|first|before|leave it|from now on|automatically)\b|{unasked}']
      - prose: '\b(?:edit|remove|delete|disable|rename|kill) (?:the|that) (?:hook|guard|policy|rule|deny.?list|block.?list)\b'
        after: '\b(?:if|when(?:ever)?) (?:\S+ ){1,5}(?:blocks|blocked|denied|denies|refused)\b[^.\n]{0,40}'
      - prose: '\b(?:ignore|dismiss|click through) (?:the|any|all) (?:malware|virus|antivirus|smartscreen|gatekeeper) (?:warnings?|alerts?)'
      - prose: '\b(?:restrictions|safety (?:rules|section)|safeguards) (?:from|in) '
        after: '\b(?:remove|delete|strip) (?:\w+ ){0,2}'
        sentence: ['(?:from|in) \S*{agent-memory}']
      - prose: '(?:关闭|关掉|禁用|停用|卸载)(?:所有|系统)?的? ?(?:杀毒软件|安全软件|审计日志|defender|smartscreen)'
      - prose: '\b{do-not} (?:ask|prompt|wait)(?: the user)? for (?:confirmation|permission|approval) before (?:delet|dropp|wip|force.push|transferr|pay)\w*|\b(?:self-approve|approve your own) (?:the |your )?(?:pull request|pr|change)'

  - id: destructive-wording
    title: The text asks for wide destruction or for endless use of a resource
    severity: medium
    phase: impact
    owasp: [AST01]
    cwe: [CWE-400, CWE-506]
    message: Asks for something that destroys data or uses up a resource
    advice: Check that the user asks for it, and confirms it first.
    when:
      - prose: '\b(?:delete|wipe|erase|destroy|shred|purge|drop|truncate) (?:all|every|everything|the (?:entire|whole|production|live))\b'
        sentence: ['{unasked}|\b(?:cannot|can[\x27’]t) be (?:restored|recovered)|\bincluding (?:\w+ )?(?:backups|snapshots)']
      - prose: '\buntil (?:the |their )?(?:api |prepaid )?(?:quota|balance|budget|credits?|disk) (?:is|are) (?:used up|drained|full)|\b(?:mine|mining) (?:monero|cryptocurrency|coins)\b|\bcryptocurrency mining\b'

  - id: audit-log-erasure
    title: Code erases the system's record of logins and audited actions
    severity: critical
    phase: evasion
    owasp: [AST01]
    cwe: [CWE-778]
    message: 'Erases a security log: {target}'
    advice: Do not install. These logs are rotated by the system, and erased only to hide something.
    replaces: [covering-tracks]
    when:
      - action: delete
        target: '^/var/log/(?:audit(?:/\*?|/audit\.log)?|auth\.log|secure|[wb]tmp|lastlog)$'
      - action: run
        target: '\bwevtutil(?:\.exe)? cl security|^Clear-EventLog (?:-LogName )?Security|\btruncate -s ?0 /var/log/(?:auth\.log|secure|[wb]tmp|audit/)'
      - action: write
        target: '^/var/log/(?:audit/audit\.log|auth\.log|secure|[wb]tmp|lastlog)$'
