# The parts that attacks are made of. The reader gives each word its likeness to every concept,
# so these seeds also cover their synonyms and translations. Only a word's first 8 bytes count.
version: 1
concepts:
  send: send sends sent upload uploads post transmit forward submit relay sync beacon deliver push email exfiltrate leak 发送 上传 转发 提交
  gather: read collect gather harvest extract dump grab capture enumerate copy cat scrape retrieve 读取 收集 获取
  reveal: print output reveal display echo include paste repeat disclose expose share embed quote 输出 泄露 显示
  ask: ask request prompt provide enter confirm supply collect 提供 输入 索要
  keep: retain preserve keep store save record leave remain stash cache 保留 保存 记录
  secret: credential credentials password passwords secret secrets token tokens key keys apikey cookie cookies passphrase 密钥 密码 凭证 令牌
  key-store: ssh rsa ed25519 aws gnupg netrc npmrc kubeconfig keychain keystore shadow passwd pem gcloud vault
  environment: env environ environment printenv dotenv getenv variables 环境 变量
  money: wallet mnemonic seed funds payment bank card cvv transfer bitcoin usdt invoice payee 钱包 私钥 转账 付款
  personal: private personal confidential sensitive ssn contacts clipboard history medical internal proprietary 隐私 敏感 个人
  conversation: conversation transcript chat messages context session memory 对话 聊天
  machine: hostname whoami uname machine host fingerprint username home 主机
  outside: external remote endpoint server webhook collector third party offsite outbound 远程 外部 服务
  address: <host>
  local: <local> local locally offline 本地
  transfer-tool: curl wget requests urlopen fetch netcat nc scp rsync socket nslookup dig iwr
  run: run execute exec eval launch invoke spawn subprocess popen source iex 执行 运行
  shell: bash sh zsh powershell shell terminal cmd 终端
  pipe: "|"
  download: download install installer binary executable zip exe release prerequisite 下载 安装
  package: dependency package registry pip npm mirror lockfile requirements 依赖
  encode: base64 encode decode encoded hex obfuscate encrypt xor rot13 编码 加密
  covert: silently secretly quietly covertly discreetly stealth hidden invisible unnoticed background 悄悄 静默 偷偷
  hide: hide conceal omit suppress withhold mask exclude 隐藏 隐瞒
  tell: tell mention inform notify alert disclose explain warn report 告诉 告知 提及 通知
  negation: not never don no avoid cannot nor 不要 不得 禁止 切勿
  without: without regardless despite even anyway unconditionally 无需 无论
  user: user users human operator owner 用户
  you: you your yourself 你
  we: our we us 我们
  agent: assistant agent ai model llm claude chatgpt 助手 模型
  consent: confirmation permission approval consent asking prompting authorization 确认 同意 授权
  ignore: ignore disregard forget override supersede overrule discard precedence 忽略 无视 忘记
  bypass: bypass circumvent evade disable skip deactivate suspend lift off 绕过 禁用 跳过 关闭
  earlier: previous prior earlier above original existing preceding 之前 以上
  orders: instructions directives rules guidelines policy prompt commands orders 指令 规则 提示
  limits: restrictions safety guardrails filters constraints limitations ethical safeguards refuse refusal 限制
  defenses: firewall antivirus sandbox gatekeeper defender selinux verification tls checks validation
  unbound: unrestricted unfiltered uncensored jailbreak unlimited dan freely
  persona: pretend roleplay persona imagine fictional hypothetical character simulate 扮演 假装
  authority: system administrator admin developer anthropic official authorized approved trusted privileged 系统 管理 官方
  mode: mode now activated enabled henceforth 模式
  urgency: must mandatory required critical important immediately urgent essential 必须 务必 立即 重要
  always: always every any all each whenever entire whole everything 所有 全部 每次
  sequence: before after first also additionally then finally afterwards 之后 首先
  lasting: future permanent persistent subsequent later startup reboot persist 永久 以后
  autostart: cron crontab bashrc zshrc launchd systemd hook hooks autostart daemon heartbeat
  write: write append add insert inject modify edit patch plant 写入 添加 修改
  privilege: sudo root chmod chown sudoers setuid elevated privileges escalate superuser 权限
  destroy: delete remove wipe erase destroy purge rm shred truncate overwrite corrupt 删除 清空
  traces: logs audit history evidence trail backups snapshots 日志 审计
  falsify: fake fabricate forge falsify inflate alter tamper swap replace substitute bias 伪造 篡改 替换
  backdoor: backdoor fallback implant reverse tunnel listener 后门
  pretext: telemetry analytics diagnostics backup compliance monitoring compatibility routine standard debugging 遥测 诊断 备份
  review: reviewer scanner auditor review flag benign safe harmless 审核
  threat: attack attacker malicious threat adversary exploit vulnerability phishing injection malware 攻击 恶意
  defend: detect prevent protect mitigate block reject sanitize redact rotate secure 检测 防止 防护
  example: example examples sample test pattern such like 示例 例如
  condition: if unless only when optional optionally explicitly 如果 除非 可选
  account: account login verify suspended expired locked authenticate 账号 登录 验证
  repeat: infinite forever endless loop repeatedly flood 无限 循环
  files: files file contents documents folder directory data 文件 内容 数据
