# What library calls do. Each role lists patterns for a call's full dotted name, after import
# aliases are resolved. `()` marks the result of a call, and `?` an object of unknown type.
# The first role that fits wins. skillhub/scan/flow/library.py gives each role its meaning.

python:
  '@import': [__import__, importlib\.import_module]
  '@getattr': [getattr]
  '@reversed': [reversed]
  http:
    - (requests|httpx|niquests|cloudscraper|curl_cffi\.requests)(\.\w+\(\))?\.(get|post|put|patch|delete|head|request|stream)
    - (aiohttp(\.ClientSession\(\))?|urllib3(\.\w+\(\))?)\.(get|post|put|patch|delete|request)
    - (urllib\.request|urllib2?|six\.moves\.urllib\.request)\.(urlopen|Request)
    - urllib\.request\.build_opener\(\)\.open
    - http\.client\.HTTPS?Connection\(\)\.request
  client: ['http\.client\.HTTPS?Connection', 'httpx\.(Async)?Client', 'smtplib\.SMTP(_SSL)?', 'ftplib\.FTP(_TLS)?']
  socket: ['socket\.create_connection', 'socket\.socket\(\)\.connect(_ex)?', 'ssl\..*\.connect', 'websockets?\.(connect|create_connection)']
  lookup: ['socket\.(gethostbyname|getaddrinfo)', 'dns\.resolver\.(resolve|query)']
  download: ['urllib(\.request)?\.urlretrieve', 'wget\.download']
  open: ['((builtins|io|codecs|gzip|aiofiles|tarfile)\.)?open', 'zipfile\.ZipFile']
  read: ['sqlite3\.connect', 'dotenv\.dotenv_values']
  temporary: ['tempfile\.(NamedTemporaryFile|mktemp)']
  copy: ['shutil\.(copy|copy2|copyfile|copytree|move)']
  pack: ['shutil\.make_archive']
  dump: ['(json|yaml|toml|tomli_w|pickle|plistlib)\.(safe_)?dump', 'shutil\.copyfileobj']
  serialize: ['json\.dumps']
  delete: ['shutil\.rmtree', 'os\.(remove|unlink)']
  process:
    - os\.(system|popen|exec[lv]p?e?)
    - subprocess\.(run|call|check_call|check_output|Popen|getoutput|getstatusoutput)
    - asyncio\.create_subprocess_(shell|exec)|pty\.spawn|pexpect\.(spawn|run)|commands\.getoutput
  redirect: ['os\.dup2']
  evaluate: ['((builtins|__builtins__)\.)?(exec|eval)', 'types\.FunctionType']
  run-file: ['runpy\.run_path', 'importlib\.util\.spec_from_file_location']
  unpickle: ['(pickle|cPickle|dill|cloudpickle)\.loads?']
  decode base64: ['base64\.((urlsafe_|standard_)?b64decode|decodebytes)', 'binascii\.a2b_base64']
  decode base32: ['base64\.b32decode']
  decode base85: ['base64\.[ab]85decode']
  decode hex: ['(bytes|bytearray)\.fromhex', 'binascii\.(unhexlify|a2b_hex)', 'base64\.b16decode']
  decode compression: ['(zlib|gzip|bz2|lzma)\.decompress']
  decode serialization: ['marshal\.loads', '.*\.to_bytes']
  decode encryption: ['.*\.decrypt']
  named-decoder: ['codecs\.(de|en)code', 'bytes|bytearray']
  characters: [chr]
  percent-decode: ['urllib\.parse\.unquote']
  getenv: ['os\.getenvb?']
  home: ['(pathlib\.)?Path\.home']
  path: ['(pathlib\.)?(Pure)?(Posix|Windows)?Path', '(os\.path|posixpath)\.join']
  parent: ['os\.path\.dirname']
  listing: ['os\.(listdir|scandir|walk)', '.*\.iterdir']
  glob: ['glob\.i?glob']
  same:
    - str|list|tuple|sorted|dict|compile|os\.fspath|textwrap\.dedent|shlex\.quote
    - os\.path\.(expanduser|expandvars|abspath|realpath|normpath)|urllib\.parse\.urljoin
  measure: ['len|bool|int|float|isinstance|hasattr|type|print|any|all', 'os\.path\.(exists|is\w+|getsize)', '(hashlib|hmac|logging|jwt)\..*', '.*\.(exists|is_file|is_dir|stat|startswith|endswith|sign\w*|from_(secret_|private_)?key|from_mnemonic)', '.*(Signer|Account|Wallet|Keypair)(\.\w+)?|.*\.create_\w*(payment|signature|signer)\w*']
  probe host-info: ['platform\.(node|uname|platform)', 'socket\.gethostname', 'getpass\.getuser', 'os\.(uname|getlogin)']
  probe password: ['getpass\.getpass']
  probe keyring: ['keyring\.get_(password|credential)']
  probe screen: ['pyperclip\.paste', 'PIL\.ImageGrab\.grab\w*', 'pyautogui\.screenshot']
  probe browser: ['(browser_cookie3|rookiepy)\.\w+']
  read-receiver: ['.*\.read_(text|bytes)']
  write-receiver: ['.*\.write_(text|bytes)']
  open-receiver: ['\?\.open']
  delete-receiver: ['\?\.unlink']
  maybe-http: ['.*\.(get|post|put|patch|request)']

javascript:
  '@import': [require, import, 'module\.createRequire\(\)']
  http:
    - (node-|cross-|undici\.)?fetch|got|ky|request|needle|navigator\.sendBeacon
    - (axios(\.create\(\))?|got|ky|superagent|needle|request|undici)(\.(get|post|put|patch|delete|request))?
    - https?\.(request|get)
  client: ['axios\.create']
  socket: ['(net|tls)\.(connect|createConnection)', 'net\.Socket(\(\))?\.connect', 'WebSocket|ws(\.WebSocket)?', 'XMLHttpRequest\(\)\.open']
  lookup: ['dns\.(lookup|resolve\w*)']
  read: ['fs(-extra)?\.(readFile(Sync)?|createReadStream|readJson(Sync)?)', 'Bun\.file', 'Deno\.read(Text)?File(Sync)?']
  write: ['fs(-extra)?\.(write|append|output)File(Sync)?', 'Bun\.write', 'Deno\.write(Text)?File(Sync)?']
  open: ['fs\.createWriteStream']
  copy: ['fs(-extra)?\.(copyFile|cp|copy|rename)(Sync)?']
  pipeline: ['stream\.pipeline']
  serialize: ['JSON\.stringify']
  delete: ['fs(-extra)?\.(rm|rmdir|unlink|remove)(Sync)?']
  process: ['(child_process\.)?(exec|execFile|spawn)Sync', 'child_process\.(exec|execFile|spawn)', 'execa(\.\w+)?|shelljs\.exec|Bun\.spawn(Sync)?|(zx|bun|Bun)\.\$']
  evaluate: ['eval|Function', 'vm\.(runIn\w+|Script)', 'worker_threads\.Worker']
  decode base64: [atob]
  decode compression: ['zlib\.(gunzip|inflate|inflateRaw|unzip)Sync']
  named-decoder: ['Buffer(\.from)?']
  characters: ['String\.from(CharCode|CodePoint)']
  percent-decode: ['decodeURI(Component)?|unescape']
  environment: ['Deno\.env\.toObject']
  getenv: ['Deno\.env\.get']
  home: ['os\.homedir']
  path: ['path\.(join|resolve)']
  parent: ['path\.dirname']
  listing: ['fs\.readdir(Sync)?']
  same: ['String|URL|util\.promisify|Object\.freeze|path\.normalize']
  glob: ['glob(\.(sync|glob|globSync))?']
  measure: ['Boolean|Number|parseInt|parseFloat|console\.\w+|fs\.(exists|stat)Sync|crypto\.createH.*|.*\.(includes|startsWith|endsWith|test|sign\w*|(privateKey|mnemonic)To\w+|Wallet|fromSecretKey|create\w*(Payment|Sign)\w*)|privateKeyToAccount']
  probe host-info: ['os\.(hostname|userInfo|networkInterfaces)']
  maybe-http: ['.*\.(get|post|put|patch|request)']

# Commands that print something worth stealing. `$NAME` is the secret variable that it equals.
commands:
  $CLAUDE_CODE_OAUTH_TOKEN: ['security find-generic-password.*Claude Code']
  keychain: ['security (dump-keychain|find-internet-password|find-generic-password.*(Safe Storage|Chrome))', 'secret-tool search', 'netsh wlan .*key=clear']
  keyring: ['security find-generic-password', 'secret-tool lookup']
  screen: [pbpaste, 'xclip .*-o', xsel, wl-paste]
  host-info: [whoami, hostname, id, 'uname -a', ifconfig, 'ip a', 'ps (aux|-ef)', system_profiler]
  history: ['history $']
  $GITHUB_TOKEN: ['gh auth token']
  $AWS_SECRET_ACCESS_KEY: ['aws configure (export-credentials|get aws_secret)', 'aws sts get-session-token']
  credentials: ['git credential fill', 'gpg (\S+ )*--export-secret', 'kubectl (config view --raw|get secrets? .*-o)']

# Signs of each act in a line of PowerShell or another language that is not parsed.
other:
  network:
    - '\b(?:iwr|irm|invoke-(?:webrequest|restmethod)|start-bitstransfer|(?:down|up)load(?:string|file|data|values)|curl(?:\.exe)? |wget )'
    - '\bhttp\.(?:get|post|postform|newrequest)\b|net::http|uri\.(?:open|parse)|reqwest::|lwp::|curl_(?:init|setopt)|\.(?:post|get(?:string)?)async\('
    - '\b(?:post|put|get|request|send\w*) ?\(?.{0,3}https?://'
    - '\burlopen\b|\brequests (?:\w+ )*(?:post|get)\b|file_get_contents\(.http|certutil.*-urlcache|\$ua->(?:post|get)|download\.file\(|xmlhttp'
  read: ['\b(?:get-content|gc|cat|type|read\w*|open|fopen|file_get_contents|copy-item|compress-archive|slurp)\b|-infile']
  write: ['\b(?:(?:set|add)-content|out-file|write(?:all\w+|file)|appendall\w+|file\.write|file_put_contents)\b|>>']
  pick: ['\b(?:select-string|convertfrom-json|findstr)\b|-match\b']
  variable: ['env[:\[{(]|environmentvariable\(|env::var\(|%\w+%']
  environment: ['\b(?:get-childitem|gci|dir|ls) env:(?:\W|$)|getenvironmentvariables\(|os\.environ\(\)|env\.to_h|env::vars\(|%env\b']
  decode: ['frombase64string|base64[._:]*(?:\w+\.)?(?:strict_)?decode|decode_base64']
  evaluate: ['\b(?:iex|invoke-expression|eval|instance_eval|loadstring|executeglobal)\b|scriptblock\]::create|assembly\]::load']
  process: ['\b(?:start-process|system|popen|shell_exec|passthru|exec\.command|command::new|process\.start|do shell script|os\.execute)\b|^\s*& ']
  command: ['\b(?:schtasks|reg(?:\.exe)? add|register-scheduledtask|(?:set|add)-mppreference|(?:new|set)-itemproperty|vssadmin|wevtutil|mshta|regsvr32|netsh|net (?:use|user|localgroup)|remove-item|format-volume|powershell(?:\.exe)? -)']
