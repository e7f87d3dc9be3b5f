# What a skill's files, commands and imports say about the machine that it needs.
version: 1

# Each runtime, with the endings of its scripts and the programs that come with it.
runtimes:
  python: {files: py, programs: python python2 python3 pip pip3 pipx uv uvx poetry conda pytest}
  node: {files: js mjs cjs ts mts, programs: node nodejs npm npx pnpm yarn tsx ts-node tsc}
  bun: {files: "", programs: bun bunx}
  deno: {files: "", programs: deno}
  shell: {files: sh bash zsh, programs: ""}
  powershell: {files: ps1 psm1, programs: pwsh powershell powershell.exe}
  ruby: {files: rb, programs: ruby gem bundle}
  perl: {files: pl, programs: perl}
  php: {files: php, programs: php composer}
  r: {files: r, programs: rscript}
  go: {files: go, programs: go}
  rust: {files: rs, programs: cargo rustc rustup}
  java: {files: java, programs: java javac mvn gradle}
  dotnet: {files: cs, programs: dotnet}
  swift: {files: swift, programs: swift}

# On every Unix machine, or a way to install something else. They are not listed.
common-programs: >-
  apk apt apt-get awk base64 basename bash brew cat chmod choco chown cmp column comm command cp cut
  date dd declare df diff dirname dnf du egrep env expr file find fold grep gunzip gzip head
  hostname id kill less ln ls md5sum mkdir mktemp more mv nl nohup od open paste pgrep pkill
  printenv ps readlink readonly realpath rev rm rmdir sed seq sh sha256sum shasum sleep sort split
  stat sudo tac tail tar tee time timeout touch tput tr uname uniq unset wc which whoami winget
  xargs xdg-open yes yum zsh clear uptime free top nano vim vi local typeset let disown hash

# Programs that do their work on another machine.
network-programs: >-
  aws az azd gcloud gsutil bq gh glab kubectl helm ssh scp sftp vercel netlify wrangler flyctl
  heroku firebase supabase stripe doctl eas railway yt-dlp dig nslookup whois nmap ping clawhub
  clawdhub claude codex gemini gog himalaya huggingface-cli hf mcporter sentry-cli twilio op
  agent-browser
# These need the network unless all their addresses are local or made up.
fetch-programs: curl wget http
# Programs that work only once someone has logged in.
login-programs: >-
  aws az azd gcloud gsutil bq gh glab vercel netlify wrangler flyctl heroku firebase stripe doctl
  eas railway gog op twilio

network-modules:
  pypi: >-
    requests httpx aiohttp urllib.request urllib3 http.client websocket websockets smtplib imaplib
    ftplib paramiko boto3 openai anthropic google.genai google.generativeai google.cloud
    googleapiclient azure yfinance akshare tushare ccxt web3 tweepy praw slack_sdk feedparser yt_dlp
    youtube_transcript_api huggingface_hub Bio.Entrez dns shodan elasticsearch splunklib ldap3
    edge_tts curl_cffi
  npm: >-
    axios node-fetch got undici https ws openai @anthropic-ai/sdk googleapis ethers viem
    @solana/web3.js nodemailer

# What works on one operating system only: programs, Python modules and the endings of scripts.
systems:
  macos: >-
    osascript pbcopy pbpaste launchctl xcodebuild xcrun mdfind screencapture sips diskutil codesign
    AppKit Quartz objc .applescript .scpt
  windows: wmic schtasks netsh winreg win32com win32api win32gui pywinauto .vbs
  linux: systemctl journalctl iptables ufw xdotool auditctl nft

# Python modules whose package has another name.
distributions:
  attr: attrs
  Bio: biopython
  bs4: beautifulsoup4
  Crypto: pycryptodome
  cv2: opencv-python
  dateutil: python-dateutil
  dns: dnspython
  docx: python-docx
  dotenv: python-dotenv
  Evtx: python-evtx
  fitz: pymupdf
  git: gitpython
  googleapiclient: google-api-python-client
  jwt: pyjwt
  magic: python-magic
  OpenSSL: pyopenssl
  PIL: pillow
  pptx: python-pptx
  serial: pyserial
  skimage: scikit-image
  sklearn: scikit-learn
  splunklib: splunk-sdk
  websocket: websocket-client
  win32api: pywin32
  win32com: pywin32
  yaml: pyyaml
  yara: yara-python

node-modules: >-
  assert async_hooks buffer child_process cluster console constants crypto dgram dns events fs http
  http2 https module net os path perf_hooks process punycode querystring readline stream
  string_decoder timers tls tty url util v8 vm worker_threads zlib bun
