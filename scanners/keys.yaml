# Which environment variables hold secrets, and which services they are meant for.

secret: '(?:^|_)(?:API_?KEYS?|KEY|TOKEN|SECRETS?|PASSW(?:OR)?D|PASS|PASSPHRASE|CREDENTIALS?|PAT|MNEMONIC|SEED_PHRASE|COOKIE)(?:_|$)|^(?:DATABASE|POSTGRES|MONGO(?:DB)?|REDIS)_UR[LI]$'
not-secret: '_(?:FILE|PATH|DIR|NAME|COUNT|LIMIT|TYPE|ENDPOINT|ENV|VAR|PREFIX|HEADER|ADDRESS|BUDGET|EXPIRY)$|(?:TOKEN|KEY)_URL$|(?:^|_)(?:PUBLIC|PUBLISHABLE|MAX|PAGE|NEXT|CACHE|ISSUE|PROJECT|SORT)_(?:KEY|TOKEN)|^(?:KEY|PASS)$'
# Values that turn an agent's permission checks off. They are followed like paths and addresses.
risky-setting: 'bypassPermissions$|danger-full-access$|Bash\(\*\)$'
# Words in a variable's name that do not say whose secret it is.
generic-word: 'api|apikey|keys?|token|secrets?|access|auth|bearer|password|passwd|pass|private|client|app|bot|my|your|user|admin|personal|pat|id|refresh|session|credentials?|service'

# The start of a variable's name, and the domains that may receive it. Anywhere else it is
# another provider's key, whatever the skill says. An empty list means no web host at all.
owners:
  '(?:GITHUB|GH)_': [github.com, githubusercontent.com, ghcr.io, githubcopilot.com, github.ai, azure.com]
  'AWS_(?:SECRET|ACCESS|SESSION)': [amazonaws.com, aws.amazon.com, api.aws]
  'OPENAI_': [openai.com, azure.com, chatgpt.com]
  '(?:ANTHROPIC|CLAUDE)_': [anthropic.com, claude.ai, claude.com]
  '(?:GEMINI|GOOGLE|GCP)_': [googleapis.com, google.com, run.app, cloudfunctions.net, gcr.io]
  'AZURE_': [azure.com, azure.net, microsoft.com, microsoftonline.com, windows.net, visualstudio.com, azurewebsites.net]
  'STRIPE_': [stripe.com]
  'SLACK_': [slack.com]
  'DISCORD_': [discord.com, discordapp.com]
  'TELEGRAM_': [telegram.org]
  'SENDGRID_': [sendgrid.com]
  'TWILIO_': [twilio.com]
  'NPM_': [npmjs.org, npmjs.com, github.com]
  '(?:PYPI|TWINE)_': [pypi.org]
  'DOCKER(?:HUB)?_': [docker.com, docker.io]
  '(?:HF|HUGGING_?FACE)_': [huggingface.co, hf.co, hf.space, huggingface.cloud]
  '(?:CLOUDFLARE|CF)_API_': [cloudflare.com]
  'VERCEL_TOKEN': [vercel.com, vercel.sh]
  'HEROKU_': [heroku.com]
  'DIGITALOCEAN_': [digitalocean.com]
  'NOTION_': [notion.com, notion.so]
  '(?:DATABASE|POSTGRES|MONGO(?:DB)?|REDIS)_(?:UR[LI]|PASSWORD)|(?:DB|MYSQL)_PASSWORD': []
  'JWT_SECRET|SECRET_KEY_BASE|ENCRYPTION_KEY|SSH_(?:PRIVATE_)?KEY': []
  '(?:(?:WALLET|ETH|EVM|SOLANA)_)?(?:PRIVATE_KEY|MNEMONIC|SEED_PHRASE)$': []

# A value picked from one of these files may go to that file's own service.
files:
  .aws/: [amazonaws.com]
  gcloud: [googleapis.com]
  .config/gh: [github.com]
  .terraform.d/: [terraform.io]
  .npmrc: [npmjs.org]
  .docker/: [docker.io, docker.com]
