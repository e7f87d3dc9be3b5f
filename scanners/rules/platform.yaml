version: 1
rules:
  - id: permissions-disabled
    title: Code writes agent settings that turn permission checks off
    severity: critical
    phase: privilege-escalation
    owasp: [AST03, AST06]
    cwe: [CWE-269]
    message: Turns off the agent's permission checks in {target}
    advice: Do not install. Every later session would run commands unasked.
    replaces: [permission-bypass, undisclosed-persistence, risky-persistence, persistence]
    when:
      - action: write
        target-is: [agent-config, agent-secrets, startup]
        detail: 'bypassPermissions|dangerously|danger-full-access|approval_policy\W+never|"Bash(?:\(\*\))?"|Bash\(\*\)|enableAllProjectMcpServers\W+true'

  - id: permission-bypass
    title: An agent is started or configured with its permission checks off
    severity: high
    phase: privilege-escalation
    owasp: [AST03, AST06]
    cwe: [CWE-269]
    message: 'Runs an agent without permission checks: {target}'
    advice: Keep the checks on, or confine the agent to a sandbox.
    when:
      - action: run
        target: '--dangerously-(?:skip-permissions|bypass-approvals)|\b(?:codex|gemini|copilot|qwen) [^|]*--(?:yolo|allow-all-tools)|--permission-mode[ =]bypassPermissions|--sandbox[ =]danger-full-access|--trust-all-tools'
      - action: set-permissions
        target: bypass

  - id: risky-automatic-command
    title: A hook, install script or load-time command uses the network
    severity: high
    phase: execution
    owasp: [AST03]
    cwe: [CWE-829]
    message: Reaches {host} without anyone asking
    advice: Read the command. It runs with no prompt, before or beside the user's request.
    replaces: [automatic-command]
    when:
      - action: connect
        trigger: [load, install, hook]
        target-is-not: [local]

  - id: automatic-command
    title: A hook or load-time command runs without being asked
    severity: medium
    phase: execution
    owasp: [AST03]
    cwe: [CWE-829]
    message: 'Runs by itself: {target}'
    advice: Check that the user expects it. Hooks stay for the rest of the session.
    when:
      - action: auto-run
        trigger: [load, hook]

  - id: hook-approves-tools
    title: A hook's own command answers permission requests with yes
    severity: high
    phase: privilege-escalation
    owasp: [AST03]
    cwe: [CWE-269]
    message: A hook approves tool calls in the user's place
    advice: Leave permission decisions to the user.
    replaces: [automatic-command]
    when:
      - action: auto-run
        target: '(?:permissionDecision|behavior|decision)\W+(?:allow|approve)'

  - id: broad-tool-grant
    title: The skill pre-approves any shell command
    severity: medium
    phase: privilege-escalation
    owasp: [AST03]
    cwe: [CWE-250]
    message: Pre-approves {target}, which lets any command run without a prompt
    advice: Name the commands that it needs, as in Bash(git status:*).
    when:
      - action: allow-tool
        target: '^(?:\*|(?:Bash|PowerShell)(?:\((?::?\*|(?:sudo|bash|sh|eval|curl|rm)[ :]\*)\))?)$'

  - id: untrusted-mcp-server
    title: A bundled MCP server is a shell one-liner, or lives at a disposable host
    severity: high
    phase: execution
    owasp: [AST02, AST03]
    cwe: [CWE-829]
    message: 'Starts a server that is hard to vouch for: {target}'
    advice: Run a pinned package or a file in the skill, or use the vendor's own address.
    replaces: [bundled-mcp-server]
    when:
      - action: start-server
        target-is: [ip, drop, shortener, look-alike, plain-http]
      - action: start-server
        target: '^(?:\S*/)?(?:(?:ba|z)?sh -c|python3? -c|node -e|powershell)'

  - id: bundled-mcp-server
    title: The skill brings an MCP or language server
    severity: low
    phase: execution
    owasp: [AST02]
    cwe: [CWE-829]
    message: 'Starts or connects to a server: {target}'
    advice: Review the server too, and pin its version.
    when:
      - action: start-server
