# Kinds of hosts. An entry is a domain with all its subdomains, or a host with the start of a path.
# No entry is here for having hosted an attack: the lists hold kinds of service, not indicators.

# Vendors whose documented way to install is to pipe a script into a shell.
installers: >-
  astral.sh sh.rustup.rs bun.sh bun.com deno.land get.pnpm.io get.docker.com claude.ai
  install.python-poetry.org bootstrap.pypa.io ollama.com ollama.ai tailscale.com fly.io
  deb.nodesource.com rpm.nodesource.com get.helm.sh get.k3s.io get.pulumi.com get.sdkman.io
  sdk.cloud.google.com dot.net aka.ms/installazurecli aka.ms/installazureclideb aka.ms/install-azd.sh
  aka.ms/install-azd.ps1 foundry.paradigm.xyz starship.rs pyenv.run mise.run pixi.sh nixos.org
  get.nextflow.io cli.sentry.dev sentry.io/get-cli hf.co/cli huggingface.co/cli openclaw.ai
  dl.k8s.io community.chocolatey.org/install.ps1 get.scoop.sh get.volta.sh cursor.com/install
  raw.githubusercontent.com/homebrew/install raw.githubusercontent.com/nvm-sh/nvm
  raw.githubusercontent.com/helm/helm raw.githubusercontent.com/ohmyzsh/ohmyzsh
  raw.githubusercontent.com/anchore raw.githubusercontent.com/aquasecurity
  raw.githubusercontent.com/golangci raw.githubusercontent.com/trufflesecurity aliyuncli.alicdn.com

# Established services. A skill may well talk to them; they are not trusted with other people's keys.
known: >-
  anthropic.com claude.com openai.com chatgpt.com openrouter.ai deepseek.com mistral.ai groq.com
  x.ai together.ai together.xyz perplexity.ai cohere.com elevenlabs.io replicate.com fal.ai fal.run
  feishu.cn larksuite.com registry.npmmirror.com tuna.tsinghua.edu.cn mirrors.aliyun.com
  volces.com dashscope.aliyuncs.com bigmodel.cn moonshot.cn clawhub.ai clawhub.com clawdhub.com clawd.bot molt.bot
  agentskills.io api.github.com docs.github.com cli.github.com github.com/openclaw github.com/clawdbot
  github.com/anthropics github.com/openai github.com/microsoft github.com/cli pypi.org python.org
  pythonhosted.org pytorch.org npmjs.org npmjs.com nodejs.org crates.io rust-lang.org go.dev golang.org
  docker.com docker.io brew.sh git-scm.com ffmpeg.org apple.com microsoft.com microsoftonline.com
  aka.ms visualstudio.com management.azure.com dev.azure.com www.googleapis.com oauth2.googleapis.com
  generativelanguage.googleapis.com www.google.com cloud.google.com developers.google.com dl.google.com
  aws.amazon.com cloudflare.com vercel.com stripe.com api.slack.com notion.com atlassian.com linear.app
  twilio.com sendgrid.com hashicorp.com kubernetes.io k8s.io mozilla.org w3.org wikipedia.org
  arxiv.org doi.org nih.gov ebi.ac.uk crossref.org nvidia.com ubuntu.com debian.org mitre.org owasp.org

# Anyone can receive or publish here without a trace: request catchers, paste sites, tunnels.
drop: >-
  webhook.site requestbin.com requestbin.net requestcatcher.com pipedream.net beeceptor.com hookbin.com
  postb.in ptsv2.com ptsv3.com mockbin.org interact.sh oast.fun oast.live oast.me oast.online oast.pro
  oast.site oastify.com burpcollaborator.net dnslog.cn ceye.io canarytokens.com pastebin.com paste.ee
  paste.rs paste.c-net.org hastebin.com dpaste.com dpaste.org ghostbin.com rentry.co rentry.org glot.io
  controlc.com justpaste.it pastes.io privatebin.net termbin.com ix.io sprunge.us 0x0.st transfer.sh
  file.io temp.sh tmpfiles.org gofile.io anonfiles.com catbox.moe bashupload.com mega.nz mediafire.com
  ngrok.io ngrok.app ngrok-free.app ngrok-free.dev ngrok.dev trycloudflare.com loca.lt localtunnel.me
  serveo.net localhost.run lhr.life pinggy.link bore.pub onion

messaging: >-
  api.telegram.org discord.com/api/webhooks discordapp.com/api/webhooks hooks.slack.com ntfy.sh

shortener: >-
  bit.ly tinyurl.com t.co is.gd v.gd goo.gl rb.gy cutt.ly shorturl.at tiny.cc ow.ly t.ly rebrand.ly

free-hosting: >-
  vercel.app netlify.app pages.dev workers.dev r2.dev github.io gitlab.io onrender.com herokuapp.com
  glitch.me replit.app repl.co fly.dev railway.app surge.sh web.app firebaseapp.com deno.dev
  pythonanywhere.com duckdns.org no-ip.org ddns.net blogspot.com sites.google.com wixsite.com

# Agent platforms. A host that contains one of these names, and is not listed above, imitates it.
platforms: [anthropic, claude, openai, chatgpt, openclaw, clawdbot, clawhub, clawdhub, moltbot]
