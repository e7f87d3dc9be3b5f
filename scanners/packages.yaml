# Popular packages, whose names attackers imitate.

pypi: >-
  aiohttp anthropic argparse attrs awscli azure-identity bcrypt beautifulsoup4 biopython black boto3
  botocore celery certifi chardet charset-normalizer click colorama coverage cryptography datasets
  discord-py django docker fastapi flake8 flask gitpython google-auth google-genai grpcio gunicorn httpx
  huggingface-hub ipython jinja2 jsonschema jupyter keras langchain litellm markdown matplotlib
  networkx numpy openai opencv-python openpyxl packaging pandas paramiko pdfplumber pillow playwright
  plotly polars protobuf psutil psycopg2 pyarrow pycryptodome pydantic pygame pyinstaller pyjwt pylint
  pymongo pymupdf pymysql pyopenssl pypdf pytest python-dateutil python-docx python-dotenv python-pptx
  pyyaml redis reportlab requests scikit-learn scipy scrapy seaborn selenium setuptools simplejson
  solana sqlalchemy statsmodels streamlit tabulate tensorflow termcolor tiktoken torch torchvision
  transformers typing-extensions urllib3 uvicorn virtualenv websockets wheel xgboost yfinance yt-dlp
npm: >-
  @anthropic-ai/claude-code @anthropic-ai/sdk @babel/core @modelcontextprotocol/sdk @openai/codex
  @playwright/test @solana/web3.js @types/node angular async autoprefixer axios bcrypt body-parser
  chalk cheerio chokidar clawhub commander cross-env crypto-js dayjs debug discord.js dotenv electron
  esbuild eslint ethers express fastify fs-extra graphql handlebars husky inquirer jquery jsonwebtoken
  lodash minimist mocha moment mongodb mongoose mysql node-fetch nodemailer nodemon openai openclaw
  playwright postcss prettier prisma puppeteer react react-dom react-router redis redux request rimraf
  rollup semver sequelize sharp socket.io stripe svelte tailwindcss ts-node typescript underscore vercel
  vitest webpack winston wrangler yargs

# Established packages that happen to be one letter from a popular one.
distinct: >-
  cattrs python pypff preact scapy grequests pyaml httpie httpx2 pymssql pycryptodomex psycopg clack block slack pandoc
  cython simpy sympy clawdhub tslint oxlint ether openapi openaq mssql wheels
  torchx
