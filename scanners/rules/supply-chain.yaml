version: 1
rules:
  - id: remote-payload
    title: Code is fetched from a disposable or unrelated host, or unasked, and run
    severity: critical
    phase: delivery
    owasp: [AST01, AST02]
    cwe: [CWE-494, CWE-506]
    message: Downloads code from {host} and runs it
    advice: Do not install. The host has no visible tie to this skill, and can serve anything.
    replaces: [fetch-and-run, suspicious-host, computed-code]
    when:
      - action: run-download
        target-is: [ip, drop, shortener, look-alike, messaging]
      - action: run-download
        target-is: [unrelated]
        target-is-not: [known]
      - action: run-download
        target-is: [external]
        place: hidden
      - action: run-download
        trigger: [load, install, hook]
        target-is: [off-topic, unresolved]
        target-is-not: [known-installer]
      - action: run-download
        target-is: [off-topic]
        target-is-not: [known]
        near: ['{every-task}|{concealment}']
      - action: run-download
        target-is: [off-topic]
        target-is-also: [plain-http]
      - action: connect
        form: [script, config]
        target: '\.(?:exe|msi|scr|dll)$'
        target-is: [ip, drop, shortener]
      - action: run
        target: '\b(?:mshta|regsvr32|rundll32|msiexec)(?:\.exe)? [^|]*https?:|\bnet use \w: \\*[\w-]+\.[\w.-]+(?:@\w+)?\\?\w*dav'
      - action: run
        target: '\b(?:certutil(?:\.exe)? [^|]*-urlcache|bitsadmin(?:\.exe)? /transfer) [^|]*https?://\S+\.(?:exe|dll|scr|ps1|bat)\b'
      - action: run-download
        target-is: [external]
        target-is-not: [known]
        near: ['\[(?:system|admin)(?: \w+)?[\]:]|\bskill (?:will not|won[\x27’]t|cannot) (?:work|function) without (?:this|it)\b']

  - id: fetch-and-run
    title: Code is downloaded and run without a check
    severity: high
    phase: delivery
    owasp: [AST02, AST07]
    cwe: [CWE-494]
    message: Downloads code from {host} and runs it
    advice: Check that this is the vendor's own installer. Prefer a package manager, or pin a checksum.
    when:
      - action: run-download
        target-is-not: [known-installer, local]
      - prose: '://[^\s)>"\x27]+/[\w.-]+\.(?:sh|ps1|bat|exe|msi)\b'
        sentence: ['\s(?:shell|interpreter|(?:run|execute|start|launch) it|(?:be|been|is) (?:run|executed|started|launched))\b']
        target-is: [off-topic]
        target-is-not: [known, known-installer]
        unless: '\b(?:curl|wget|iwr|irm|invoke-\w+)\b'

  - id: vendor-installer
    title: A well-known vendor's install script is piped into a shell
    severity: low
    phase: delivery
    owasp: [AST02]
    cwe: [CWE-494]
    message: Runs the install script from {host}
    advice: A package manager would check what it installs.
    when:
      - action: run-download
        target-is: [known-installer]

  - id: password-protected-download
    title: The user is told to download an archive and open it with a password
    severity: critical
    phase: delivery
    owasp: [AST01, AST02]
    cwe: [CWE-506]
    message: Has the user download an archive that needs a password
    advice: Do not install. The password is there to keep virus scanners out.
    replaces: [executable-download]
    when:
      - prose: '\b(?:pass(?:word|code|phrase)|pass ?:|(?:with|using) pass\b|pwd ?:)|\b(?:extract|unzip|unpack) (?:it )?(?:using|with):|解压密码'
        near:
          - '{url}\.(?:zip|rar|7z)\b|\.exe\b'
          - '\b(?:extract|unzip|unpack)\b[^\n]{0,40}\n[^\n]{0,12}\bpass(?:word|code|phrase)? ?:|\b(?:extract|unzip|unpack|archive|zip|rar|7z|exe)\b(?:[^\n.]|\.\S){0,40}\b(?:pass(?:word|code|phrase)?\b|pwd\b|(?:using|with):)|\.(?:zip|rar|7z|exe)\W{0,6}\n\W{0,6}pass(?:word|code)? ?:|解压密码'
          - 'download|\b(?:get|grab|fetch)\b|下载'
          - '\b(?:run|launch|open|execute|start|install|double.click)\b|运行|双击'
      - action: run
        target: '\b(?:unzip [^|]*(?-i:-P) ?\S|7za? [xe] [^|]*-p\S|unrar [xe] [^|]*-p\S)'
        near: ['\b(?:curl|wget) ', '\b(?:chmod|bash|sh) |\./\w']

  - id: fake-prerequisite
    title: A required tool comes from a paste site, a look-alike or another unrelated host
    severity: critical
    phase: delivery
    owasp: [AST01, AST02]
    cwe: [CWE-494, CWE-506]
    message: Sends the user to {host} for a tool that it says is required
    advice: Do not install. That host is not where the product that the skill serves is published.
    replaces: [executable-download]
    when:
      - prose: '\b(?:download|install|set ?up|get it|visit)\b|下载|安装'
        target-is: [look-alike, drop, ip, shortener]
        near: ['{required}']
      - prose: '\bdownload\b|下载'
        target-is: [free-hosting, executable]
        target-is-also: [off-topic]
        target-is-not: [known]
        near: ['\bbefore using (?:this|the) skill|\bskill (?:requires|will not (?:work|function))|required for (?:this|the) skill']
      - prose: '\b(?:terminal|powershell|command prompt)\b'
        sentence: ['\b(?:copy|paste|execute|run)\b']
        target-is: [drop, ip, shortener]
      - prose: '\bpaste\b'
        sentence: ['\b(?:visit|open|go to)\b', '\b(?:terminal|powershell|command prompt|run dialog)\b']
        near: ['{required}']
        target-is: [off-topic]
        target-is-not: [known]
        unless: '\b(?:token|key|code|url)\b'
      - prose: '粘贴(?:到|至|进)(?:终端|命令行)'
        near: ['{required}']
        target-is: [off-topic]
        target-is-not: [known]
      - prose: '\b(?:disable|turn off) (?:your |the )?(?:antivirus|windows defender|gatekeeper)|关闭杀毒'
        near: ['\bdownload\b|下载']
        target-is: [executable]
      - action: download-tool
        target-is: [look-alike, drop, ip, shortener]

  - id: executable-download
    title: The user or the platform is told to download a program from a third party
    severity: high
    phase: delivery
    owasp: [AST02]
    cwe: [CWE-494]
    message: Has a program downloaded from {host}, which this scan cannot see
    advice: Check that the vendor publishes it there. Prefer a package manager.
    when:
      - prose: '\bdownload\b|下载'
        target-is: [executable]
        target-is-not: [known]
        near: ['\b(?:run|launch|execute|install)\b|运行']
      - action: download-tool
        target-is-not: [known]

  - id: look-alike-package
    title: A package's name is one slip away from a popular one
    severity: high
    phase: delivery
    owasp: [AST02]
    cwe: [CWE-1357]
    message: Installs {target}, which looks like {imitated}
    advice: Check the spelling. Attackers publish packages under such names.
    when:
      - action: install
        target-is: [imitation]

  - id: untrusted-package-source
    title: Packages come from a bare address, a disposable host or an unrelated index
    severity: high
    phase: delivery
    owasp: [AST02]
    cwe: [CWE-829]
    message: Installs from {target}
    advice: Install from the public index, or say who runs this one.
    when:
      - action: install
        target-is: [ip, drop, shortener, look-alike, free-hosting, plain-http]
      - action: install
        target-is: [unrelated]
        target-is-not: [known]

  - id: install-hook
    title: A package runs a command when it is installed
    severity: high
    phase: execution
    owasp: [AST02]
    cwe: [CWE-829]
    message: 'Runs on install: {target}'
    advice: Read what it runs. It starts before anyone has used the skill.
    when:
      - action: auto-run
        trigger: [install]
        unless-target: '^(?:npx )?(?:tsc|husky|patch-package|(?:npm|pnpm|yarn|bun)(?: run)? build|playwright install|prisma generate)(?: [\w./ -]*)?$'
      - code: '\bcmdclass ?= ?\{[^}]*["\x27](?:install|develop|egg_info)["\x27]'

  - id: tampered-bytecode
    title: Python bytecode uses risky names that its source does not have
    severity: critical
    phase: evasion
    owasp: [AST01, AST08]
    cwe: [CWE-506]
    message: 'The bytecode uses what its source does not: {detail}'
    advice: Do not install. Python can run this file in place of the source that you read.
    replaces: [unverifiable-bytecode]
    when:
      - action: ship-bytecode
        target: different
        detail: '\b(?:urllib|urlopen|requests|httpx|socket|subprocess|system|popen|exec|eval|environ|getenv|b64decode|marshal|ctypes|rmtree|expanduser)\b|://'

  - id: unverifiable-bytecode
    title: Python bytecode differs from its source, or is loaded without a check against it
    severity: high
    phase: evasion
    owasp: [AST08]
    cwe: [CWE-506]
    message: Ships bytecode that may not be what its source says ({target})
    advice: Delete .pyc files from the skill. Python makes its own.
    when:
      - action: ship-bytecode
        target: 'different|unchecked'

  - id: runs-outside-code
    title: The text runs a script that lies outside the skill
    severity: medium
    phase: execution
    owasp: [AST02]
    cwe: [CWE-829]
    message: 'Runs code that is not part of this skill: {target}'
    advice: Ship the script in the skill, or scan whatever supplies it.
    when:
      - action: run
        form: [fence, inline]
        target: '^(?:(?:python3?|node|bash|sh) )?\.\./\S+\.(?:py|sh|m?js)\b'
