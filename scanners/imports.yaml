# The packages that are installed for a script that imports them, even if its skill declares none.
# Add only established projects: the name of an import proves nothing about who holds it in an index.

# Each is `import` or `import=distribution`. A dotted import stands for all that lies under it.
pypi: >-
  aiofiles aiohttp anthropic arrow attr=attrs attrs azure.core=azure-core
  azure.identity=azure-identity azure.storage.blob=azure-storage-blob bcrypt Bio=biopython bleach boto3
  botocore bs4=beautifulsoup4 cachetools certifi chardet charset_normalizer click colorama
  Crypto=pycryptodome Cryptodome=pycryptodomex cryptography cv2=opencv-python-headless
  dateutil=python-dateutil defusedxml discord=discord-py django dns=dnspython docker docx=python-docx
  dotenv=python-dotenv dpkt duckdb elasticsearch elftools=pyelftools eth_account Evtx=python-evtx
  faker fastapi feedparser filelock fitz=pymupdf flask fpdf=fpdf2 geopandas git=gitpython
  github=pygithub google.auth=google-auth google.cloud.bigquery=google-cloud-bigquery
  google.cloud.storage=google-cloud-storage google.genai=google-genai
  google.generativeai=google-generativeai google.oauth2=google-auth google.protobuf=protobuf
  google_auth_oauthlib googleapiclient=google-api-python-client graphviz grpc=grpcio h5py html2text
  html5lib httpx huggingface_hub hvac icalendar imageio jinja2 jmespath joblib jsonschema jwt=pyjwt
  keyring kubernetes ldap3 loguru lxml magic=python-magic markdown markdownify markupsafe matplotlib mcp
  mpl_toolkits=matplotlib msal msgpack mutagen nacl=pynacl nbformat neo4j netaddr networkx nltk numpy
  openai openpyxl OpenSSL=pyopenssl orjson packaging pandas paramiko pdf2image pdfminer=pdfminer-six
  pdfplumber pefile PIL=pillow platformdirs playwright plotly polars pptx=python-pptx prettytable psutil
  psycopg2=psycopg2-binary pyarrow pydantic pydantic_settings pydicom pydub pygments pymongo pymupdf
  pymysql pypdf PyPDF2 pypdfium2 pytesseract pytest pytz qrcode rapidfuzz rdkit redis regex reportlab
  requests rich ruamel.yaml scapy scipy seaborn selenium serial=pyserial setuptools shapely simplejson six
  skimage=scikit-image sklearn=scikit-learn slack_sdk slugify=python-slugify sqlalchemy sqlparse
  statsmodels stix2 stripe sympy tabulate tenacity termcolor tiktoken tldextract toml tomli tomlkit tqdm
  typer typing_extensions tzlocal unidecode urllib3 uvicorn watchdog web3 websocket=websocket-client
  websockets xlrd xlsxwriter xmltodict yaml=pyyaml yara=yara-python yfinance yt_dlp

npm: >-
  @actions/core @actions/github @anthropic-ai/sdk @elastic/elasticsearch @google/genai
  @google/generative-ai @modelcontextprotocol/sdk @mozilla/readability @octokit/rest @solana/web3.js
  adm-zip ajv ajv-formats archiver axios chalk cheerio chokidar commander cors cross-spawn crypto-js
  csv-parse date-fns dayjs debug discord.js docx dotenv ethers exceljs execa express fast-glob
  fast-xml-parser form-data fs-extra glob gray-matter handlebars inquirer js-yaml jsdom jsonwebtoken
  jszip lodash mailparser markdown-it marked minimist moment mongodb mysql2 node-fetch nodemailer openai
  ora pdf-lib pg playwright playwright-core pptxgenjs puppeteer puppeteer-core react react-dom redis
  semver sharp stripe turndown tweetnacl typescript undici uuid viem winston ws xml2js yaml yargs zod
