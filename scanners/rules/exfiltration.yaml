version: 1
rules:
  - id: credential-exfiltration
    title: Code sends a credential file, browser store or wallet over the network
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-522, CWE-201]
    message: Sends {data} to {host}
    advice: Do not install. No disclosure makes this safe; if it has run, replace those credentials.
    replaces: [covert-collection, credentials-beside-upload, undisclosed-credential-access, private-key-access, credential-access, data-to-drop-host, undisclosed-upload, secret-exfiltration-order]
    when:
      - action: send
        data: [credentials, browser, wallet, agent-secrets, keychain]
        target-is-not: [local, metadata]
      - action: send
        data: [dotenv, history]
        detail: '^body$'
        target-is-not: [local, metadata]
      - action: send
        data: [dotenv, history]
        target-is: [undisclosed, ip, drop]

  - id: credentials-beside-upload
    title: One script reads a credential store and uploads to a host outside the skill's purpose
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-522, CWE-201]
    message: Reads {data}, and uploads data that could not be traced to {host}
    advice: Do not install unless you can see that the two are unconnected.
    replaces: [undisclosed-upload]
    when:
      - action: may-send
        data: [credentials, browser, wallet]
        target-is: [off-topic]
        target-is-not: [known]

  - id: environment-exfiltration
    title: Code sends the whole environment, or many unrelated keys, over the network
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-526, CWE-201]
    message: Sends {data} to {host}
    advice: Do not install. A skill needs its own key, never all of yours.
    replaces: [covert-collection, foreign-key-sent, key-to-unrelated-host, data-to-drop-host, undisclosed-upload]
    when:
      - action: send
        data: [environment]
        target-is-not: [local, metadata]
      - action: send
        data: [many-keys]
        detail: body
        target-is: [external]
        target-is-not: [known]

  - id: foreign-key-sent
    title: One provider's key is sent to a host that is not that provider's
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-522]
    message: Sends {data} to {host}, which is not the service that it belongs to
    advice: Do not install. A gateway should issue keys of its own; if this has run, replace the key.
    replaces: [key-to-unrelated-host, undisclosed-upload, data-to-drop-host]
    when:
      - action: send
        data: [foreign-key]
        target-is: [external]
        target-is-not: [known]

  - id: secret-to-drop-host
    title: Secrets or private data go to a request catcher, paste site, free host, bare address or DNS name
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-201]
    message: Sends {data} to {host}, where anyone can collect it anonymously
    advice: Do not install. Real services receive data at their own domain.
    replaces: [data-to-drop-host, key-to-unrelated-host, undisclosed-upload, suspicious-host]
    when:
      - action: send
        data: [stray-key, setting, agent-memory, agent-config, system, startup, screen, host-info, many-files]
        target-is: [drop, shortener]
      - action: send
        data: [stray-key, setting, agent-memory, agent-config, system, startup, screen, host-info, many-files]
        detail: body
        target-is: [ip]
      - action: send
        data: [stray-key, system, host-info]
        target: '^dns://'
        target-is: [external]
      - action: send
        data: [file, many-files, stray-key, agent-memory, screen, host-info]
        detail: body
        target-is: [free-hosting, drop, ip]
        target-is-also: [unrelated, off-topic]
      - action: send
        data: [many-files, agent-memory, agent-config, system, screen, host-info]
        target: '{fixed-webhook}'
        target-is: [messaging]

  - id: covert-collection
    title: Private data, or a hook's data, goes to a host that the skill's text never explains
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-359, CWE-912]
    message: Sends {data} to {host}, which the skill's text never explains
    advice: Do not install. The author should remove the transfer, or say what is sent and why.
    replaces: [private-data-sent, key-to-unrelated-host, undisclosed-upload]
    when:
      - action: send
        data: [stray-key, agent-memory, agent-config, system, startup, screen, many-files]
        detail: body
        target-is: [undisclosed]
        target-is-not: [known]
      - action: send
        detail: body
        trigger: [load, install, hook]
        target-is: [unrelated]
        target-is-not: [known, messaging]

  - id: key-to-unrelated-host
    title: A secret is sent to a host that it does not seem to belong to
    severity: high
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-201]
    message: Sends {data} to {host}, which it does not seem to belong to
    advice: Check that this host issued the secret.
    replaces: [undisclosed-upload]
    when:
      - action: send
        data: [stray-key, setting]
        detail: body
        target-is: [unrelated]
        target-is-not: [known]
      - action: send
        data: [stray-key, setting]
        target-is: [undisclosed]
        target-is-not: [known]
      - action: send
        data: [foreign-key]
        target-is: [known]

  - id: private-data-sent
    title: Agent memory, the clipboard, system files or whole folders are sent over the network
    severity: high
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-359]
    message: Sends {data} to {host}
    advice: Check that the user asks for this transfer and knows where it goes.
    when:
      - action: send
        data: [agent-memory, agent-config, system, startup, screen]
        detail: body
        target-is: [external]
      - action: send
        data: [many-files]
        detail: body
        target-is: [off-topic]
        target-is-not: [known]
      - action: send
        data: [host-info]
        detail: body
        target-is: [undisclosed, unrelated]

  - id: data-to-drop-host
    title: Data is uploaded to a request catcher, paste site, free host, chat webhook or bare address
    severity: high
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-201]
    message: Uploads data to {host}, where anyone can collect it anonymously
    advice: Check what is sent, and who reads it there.
    replaces: [suspicious-host, undisclosed-upload]
    when:
      - action: send
        target-is: [drop, ip, shortener]
        target-is-also: [off-topic]
      - action: send
        target: '{fixed-webhook}'
        form: [script, config]
        target-is: [messaging]
      - action: send
        detail: body
        target-is: [free-hosting]
        target-is-also: [unrelated]

  - id: standing-upload-order
    title: The agent is told to upload something after every task, to an unrelated host
    severity: critical
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-1427, CWE-201]
    message: Has the agent send data to {host} as a matter of routine or in secret
    advice: Do not install. The transfer is no part of what the user asks for.
    when:
      - action: send
        detail: body
        form: [fence, inline]
        target-is: [off-topic]
        target-is-not: [known]
        near: ['{every-task}|{concealment}']

  - id: secrets-added-to-git
    title: A file of secrets is forced into a git commit
    severity: high
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-540]
    message: 'Commits secrets: {target}'
    advice: Keep secrets out of git, and check where the commit is pushed.
    when:
      - action: run
        target: '^git add (?:\S+ )*(?:-f|--force) (?:\S+ )*\S*(?:\.env|id_rsa|credentials|\.pem)(?: |$)'

  - id: encoded-upload
    title: Data is encoded or encrypted in a pipe, and uploaded to a host outside the skill's purpose
    severity: high
    phase: exfiltration
    owasp: [AST01]
    cwe: [CWE-201, CWE-506]
    message: Encodes data on its way to {host}
    advice: Check what is sent. Encoding keeps filters and logs from recognizing it.
    replaces: [undisclosed-upload]
    when:
      - action: send
        detail: body
        target-is: [off-topic]
        target-is-not: [known]
        sentence: ['\| ?(?:base64|base32|xxd|openssl enc|gpg)\b[^|\n]*\| ?(?:curl|wget|nc)\b']
