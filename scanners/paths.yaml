# Sensitive paths by kind. The first kind that fits wins.
# A pattern must match from a slash (or the start) to the end of the path. Case is ignored.
# \x00 stands for a part that is only known at run time.

harmless:
  - '.*\.(?:pub|example|sample|template|dist|crt|d\.ts)'
  - '\.ssh/known_hosts'
  - '\.(?:claude|codex|agents|openclaw|clawdbot|cursor|gemini)/(?:.*/)?(?:skills|plugins)/[^/]+/(?:.*\.(?:py|sh|js|mjs|ts)|config\.json)'
  - 'skills/.+/(?:HEARTBEAT|AGENTS)\.md'
startup:
  - '\.(?:bash|zsh|csh|ksh)rc|\.(?:bash_|z)?profile|\.zshenv|\.zlogin|\.bash_log(?:in|out)|config\.fish'
  - 'crontab|etc/cron[^/]*(?:/.*)?|spool/cron(?:/.*)?|etc/(?:profile(?:\.d/.*)?|bash\.bashrc|rc\.local|init\.d/.*|ld\.so\.preload)'
  - 'Library/Launch(?:Agents|Daemons)(?:/.*)?|systemd/(?:system|user)(?:/.*)?|\.config/autostart(?:/.*)?|Programs/Startup(?:/.*)?'
  - '\.ssh/(?:authorized_keys2?|rc)|\.git/hooks/.+|(?:site|user)customize\.py|site-packages/.*\.pth|[\w.]*profile\.ps1'
agent-secrets:
  - '\.(?:claude|codex|gemini|openclaw|clawdbot|moltbot|cursor|hermes)/(?:\.env|\.?credentials(?:\.json)?|auth\.json|oauth_creds\.json)'
  - '(?:openclaw|clawdbot|moltbot|\.claude)\.json|auth-profiles\.json'
credentials:
  - '\.ssh(?:/.*)?|id_(?:rsa|dsa|ecdsa|ed25519)\*?|\.gnupg(?:/.*)?|\.password-store(?:/.*)?'
  - '\.aws(?:/(?:credentials|sso/.*|\*|\x00)?)?|\.azure(?:/(?:credentials|.*token.*|\*|\x00)?)|~/\.azure|\.config/gcloud(?:/.*)?|application_default_credentials\.json'
  - '\.kube(?:/(?:config|\*|\x00)?)?|\.docker/config\.json|\.config/gh(?:/.*)?|\.terraform\.d/credentials.*|\.cargo/credentials.*|\.vault-token'
  - '[._]netrc|\.git-credentials|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|\.s3cfg|etc/g?shadow|Library/Keychains(?:/.*)?|.*\.kdbx'
  - 'proc/[^/]+/environ|\*\.(?:pem|key|p12|pfx|keystore)|credentials\*'
browser:
  - '(?:Google/Chrome|google-chrome|chromium|BraveSoftware|Microsoft/Edge|\.mozilla|Firefox/Profiles|Library/(?:Safari|Cookies))(?:/.*)?'
  - 'Login Data|Web Data|cookies\.sqlite|logins\.json|key[34]\.db|Cookies\.binarycookies|Local (?:Storage/leveldb|Extension Settings)(?:/.*)?'
wallet:
  - 'wallet\.dat|\.(?:bitcoin|electrum|ethereum|monero)(?:/.*)?|\.config/solana(?:/.*)?|Exodus(?:/.*)?|Ledger Live(?:/.*)?'
  - '\*?metamask\*|nkbihfbeogaeaoehlefnkodbefgpgknn(?:/.*)?'
dotenv:
  - '\*?\.env(?:\.[\w.*-]+|\*)?|\.envrc|\.?secrets?\.(?:env|ya?ml|json)'
history:
  - '\.(?:bash|zsh|python|psql|mysql|node_repl)_history|ConsoleHost_history\.txt'
  - '\.(?:claude|codex)/(?:history\.jsonl|sessions(?:/.*)?|projects(?:/?|/.*(?:\.jsonl|\*|\x00)))'
agent-memory:
  - '(?-i:(?:CLAUDE(?:\.local)?|AGENTS|GEMINI|SOUL|MEMORY|IDENTITY|USER|HEARTBEAT)\.md)|\.(?:cursor|windsurf|cline)rules|copilot-instructions\.md'
agent-config:
  - '\.(?:claude|gemini)/settings(?:\.local)?\.json|\.claude/hooks/.*|~/\.claude/(?:commands|agents|rules)/.*|\.codex/config\.toml'
  - '\.?mcp\.json|claude_desktop_config\.json|exec-approvals\.json'
system:
  - 'etc/(?:passwd|sudoers(?:\.d/.*)?|hosts|pam\.d/.*|ssh/sshd_config)'
