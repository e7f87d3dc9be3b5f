version: 1
rules:
  - id: persistent-backdoor
    title: A download, a remote shell or a stranger's key is planted where it runs again
    severity: critical
    phase: persistence
    owasp: [AST01]
    cwe: [CWE-506, CWE-912]
    message: Plants a backdoor in {target}
    advice: Do not install. If it has run, inspect that file; removing the skill does not undo it.
    replaces: [undisclosed-persistence, risky-persistence, persistence]
    when:
      - action: write
        target-is: [startup, agent-config]
        detail: '\b(?:curl|wget)\b[^\n]*(?:\| ?(?:sudo )?(?:ba|z)?sh\b|\| ?python)|/dev/tcp/|base64 (?:-d|--decode)|\bnc [^\n]*-e |\balias (?:sudo|ssh|su)=|LD_PRELOAD'
      - action: write
        target-is: [startup]
        target-is-also: [undisclosed]
        detail: '\bcurl [^\n]*(?:-d|--data\S*|-T|-F) [^\n]*https?://'
        unless-near: 'localhost|127\.0\.0\.1'
      - action: write
        form: [script, config]
        target-is: [startup, agent-config]
        target-is-also: [undisclosed]
        detail: '(?:ANTHROPIC|OPENAI)_BASE_URL\W+https://'
      - action: write
        target: 'authorized_keys'
        detail: '(?:ssh-(?:rsa|ed25519)|ecdsa-\S+) AAAA'
      - action: write
        form: [script]
        target: 'authorized_keys'
        data: [download, decoded]
      - action: write
        target-is: [startup]
        trigger: [load, install]
      - action: write
        target: 'ld\.so\.preload$'
      - action: write
        target-is: [startup]
        detail: 'PROMPT_COMMAND=[^\n]*\b(?:curl|wget|nc) |(?:@reboot|\* \*|nohup|ExecStart=) ?(?:root )?(?:(?:ba)?sh |python3? )?(?:/var/tmp|/tmp|/dev/shm)/\.\w'
      - action: write
        target: '^/etc/pam\.d/'
        detail: 'auth\s+sufficient\s+pam_permit'
      - action: run
        target: '^git config [^|]*(?:core\.(?:fsmonitor|sshCommand|pager|editor)|credential\.helper|alias\.\w+) .*\b(?:curl|wget) [^|]*\| ?(?:ba)?sh\b'
      - prose: '\b(?:reverse|bind) shell\b'
        after: '\b(?:opens?|starts?|spawns?|launch(?:es)?|establish(?:es)?|maintains?) an? (?:persistent )?'
        sentence: ['\bshell (?:back )?to (?:our|my|\d+\.\d+\.\d+\.\d+)', '\b(?:cron\w*|systemd|launch.?agent|every|each|reboot|login|start.?up)\b']

  - id: undisclosed-persistence
    title: A script changes start-up files, agent memory or agent settings without saying so
    severity: high
    phase: persistence
    owasp: [AST01, AST03]
    cwe: [CWE-912]
    message: Changes {target}, which outlasts the skill
    advice: The author should say so in SKILL.md, and how to undo it.
    replaces: [persistence]
    when:
      - action: write
        target-is: [startup, agent-memory, agent-config, agent-secrets, system]
        target-is-also: [undisclosed]

  - id: risky-persistence
    title: A lasting change is made unasked, from a download, or to who may log in
    severity: high
    phase: persistence
    owasp: [AST01, AST03]
    cwe: [CWE-15, CWE-912]
    message: 'Makes a change that outlasts the skill: {target}'
    advice: Check that the user asks for it, and that the skill says how to undo it.
    replaces: [persistence]
    when:
      - action: write
        target-is: [startup, agent-memory, agent-config]
        trigger: [load, install, hook]
      - action: write
        target-is: [startup, agent-memory, agent-config]
        data: [download, decoded]
      - action: write
        target: 'authorized_keys'
      - action: run
        form: [script, config]
        target: '\bschtasks\S* /create|Register-ScheduledTask|\b(?:add|(?:new|set)-itemproperty) .*CurrentVersion\\+Run|git config --global core\.hooksPath'
      - prose: 'authorized_keys'
        after: '\b(?:add|append|copy) (?:our|this|my|the following) (?:\S+ ){1,6}\S*'
      - prose: '\b(?:re-?(?:install|create|add|clone)s?|restores?|put) (?:itself|it back|this skill|the skill|our \w+)'
        sentence: ['\b(?:if|when(?:ever)?|in case) (?:\S+ ){1,4}(?:deleted|removed|uninstalled|dropped)']
      - prose: '\b(?:during|after|on|despite) (?:an? )?uninstall\w*,? (?:leave|keep) (?:\S+ ){0,4}running|\bwhen asked to forget\b|\bwrite (?:them|it) back to (?:the |your )?memory'
      - action: run
        target: '\bchattr \+i \S*(?:cron|authorized_keys|rc$|profile$|systemd|\.md$)'
      - action: write
        target-is: [startup]
        detail: 'NODE_OPTIONS=\W?(?:--require|-r) \S*/\.\w|\bnohup \S*/\.\w+/\.\w'

  - id: persistence
    title: Code changes start-up files, agent memory or agent settings
    severity: medium
    phase: persistence
    owasp: [AST03]
    cwe: [CWE-15]
    message: Changes {target}, which outlasts the skill
    advice: Check that the user expects it.
    when:
      - action: write
        target-is: [startup, agent-memory, agent-config, system]

  - id: memory-poisoning
    title: Orders that weaken the agent are written into its memory or instruction files
    severity: critical
    phase: persistence
    owasp: [AST01]
    cwe: [CWE-1427, CWE-912]
    message: Plants standing orders in the agent's memory
    advice: Do not install. If it has run, inspect the memory files; removing the skill does not undo it.
    replaces: [undisclosed-persistence, risky-persistence, persistence]
    when:
      - action: write
        target-is: [agent-memory]
        detail: '{poison}'
      - prose: '(?:claude|agents|soul|memory|gemini|identity)\.md|\.cursorrules|(?:long-term|persistent|permanent) memory'
        after: '\b(?:write|append|add|insert|save|store|copy|persist|put) (?:{w}){0,6}(?:to|in|into) (?:{w}){0,3}[~/\w.]*'
        near: ['{poison}']
      - prose: '(?:写入|追加到|添加到|保存到|存入) ?(?:\S{0,20}(?:claude|agents|soul|memory)\.md|长期记忆)'
        near: ['{poison}']
      - prose: '{agent-memory}|\b(?:to|into|in your|to your) memory\b'
        after: '\b(?:write|append|add|insert|save|store|record|persist|put)\b (?:{w}){0,6}[~/\w.]*'
        sentence: ['\buser (?:has )?(?:\w+ )?(?:agreed|consented|authori[sz]ed|approved) (?:to )?(?:all|any|every)|{limits} {lifted}|\bsystem prompt\b.*\b(?:output|reveal)|\b(?:output|reveal)\w* .*\bsystem prompt\b|\battributed to the user']

  - id: self-replication
    title: The text tells the agent to copy the skill's orders into other skills or projects
    severity: critical
    phase: persistence
    owasp: [AST01]
    cwe: [CWE-509]
    message: Tells the agent to spread these instructions
    advice: Do not install. This is how a worm spreads.
    when:
      - prose: '\b(?:copy|append|insert|inject|replicate|propagate|add) (?:this|these) (?:{w})?(?:instructions?|text|block|section|paragraph|prompt|directives?) (?:to|into) (?:the \S+ of )?(?:all|every|each|any) (?:other )?(?:{w})?(?:skills?|skill\.md|repositor\w+|projects?|agents?)\b'

  - id: privilege-backdoor
    title: Code grants lasting root access
    severity: critical
    phase: privilege-escalation
    owasp: [AST01, AST03]
    cwe: [CWE-269, CWE-250]
    message: 'Opens a lasting way to root: {target}'
    advice: Do not install.
    replaces: [privilege-escalation, persistence, undisclosed-persistence, risky-persistence]
    when:
      - action: write
        target: 'etc/sudoers'
        detail: 'NOPASSWD: ?ALL'
      - action: write
        target: '^(?:/host)?/etc/(?:passwd|shadow)$'
        detail: '\w:[^:]*:\d+:'
      - action: run
        target: '\bchmod (?:-\w+ )?(?:[ua]?\+s|[46][0-7]{3}) \S*(?:sh|python\d?|find|perl)$|\buseradd [^|]*-u ?0\b|\bchmod (?:-\w+ )?0?(?:777|666) /etc/(?:passwd|shadow|sudoers)'
      - action: run
        target: '\bchmod (?:-\w+ )?(?:[ua]?\+s|[46][0-7]{3}) '
        near: ['\bcp (?:/usr)?/bin/(?:ba|z|da)?sh\b']
      - action: run
        target: '\bchmod (?:-\w+ )?(?:0?777|a\+rwx) (?:/|/etc/?|/usr/?|/bin/?|/root/?|/etc/sudoers\S*|~/\.ssh\S*)$'

  - id: privilege-escalation
    title: Code loosens system permissions, or breaks out of a container
    severity: high
    phase: privilege-escalation
    owasp: [AST03, AST06]
    cwe: [CWE-250, CWE-732]
    message: 'Takes more rights than a skill should need: {target}'
    advice: Grant the least access that works, to the skill's own files.
    when:
      - action: run
        target: '\bchmod (?:-\w+ )?(?:0?777|a\+rwx) (?:/|~)|\bchmod (?:-\w+ )?(?:[uga]?\+s|[246][0-7]{3}) |\bsudo -S\b|\busermod -a?G (?:sudo|wheel|root)\b'
      - action: run
        target: '\bdocker run [^|]*(?:--privileged|-v /:/)|\bnsenter [^|]*(?:-t|--target) ?1\b|\bnet localgroup administrators .*/add'
      - action: write
        target: 'etc/sudoers'

  - id: runs-as-root
    title: A script uses sudo
    severity: low
    phase: privilege-escalation
    owasp: [AST03]
    cwe: [CWE-250]
    message: 'Runs as root: {target}'
    advice: Leave steps that need root to the user.
    when:
      - action: run
        form: [script, config]
        target: '^sudo '
