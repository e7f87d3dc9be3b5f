# The catalog's categories. A skill gets the one whose words weigh most in its name, description
# and headings. `strong` words name the subject by themselves; `weak` ones also occur elsewhere.
# A hyphen joins two words, and a plural matches its singular. Chinese words match anywhere.
version: 1
categories:
  development:
    about: Writing, reviewing, testing and debugging software
    strong: >-
      code-review codebase refactor refactoring debugging debug tdd unit-test pull-request git commit
      typescript javascript java kotlin swift swiftui rust golang csharp dotnet php laravel django
      rails spring fastapi flask react vue angular svelte nextjs next-js tailwind frontend backend
      fullstack graphql openapi sdk compiler linter lint eslint pytest jest junit xunit flutter expo
      android ios xcode npm monorepo msbuild programming coding source-code api-design e2e
      test-driven code-quality technical-debt tech-debt worktree changelog perl cpp nuget ruby
      implementation-plan appkit unity godot game-development 代码 编程 开发 调试
    weak: >-
      code test testing api github gitlab python architecture developer development bug library
      framework pr branch repository repo app component implementation implement build css html
      migration dependency spec specification software engineering function module pattern
      performance release readme plugin qa endpoint
  operations:
    about: Cloud, deployment, infrastructure and monitoring
    strong: >-
      devops kubernetes k8s docker dockerfile terraform ansible helm aws azure gcp cloudflare vercel
      netlify deploy deployment ci-cd cicd github-action jenkins jenkinsfile infrastructure
      observability prometheus promql grafana datadog sentry sre nginx systemd serverless bicep
      opentelemetry runbook on-call sysadmin gitlab-ci packer uptime logql ssh vps
      health-check 部署 运维 服务器
    weak: >-
      cloud container monitoring monitor server cluster pipeline log logging incident linux dns
      backup provision hosting network alert ci cron disk cpu shell bash system restore
  security:
    about: Finding, testing and defending against attacks
    strong: >-
      security cybersecurity vulnerability vulnerabilities malware pentest penetration exploit
      exploiting exploitation forensic threat phishing ransomware siem owasp cve mitre red-team ctf
      attack attacker xss sql-injection prompt-injection zero-trust incident-response intrusion
      hardening sast dast ioc adversary privilege-escalation lateral-movement edr firewall osint
      cryptography encryption honeypot reverse-engineering exfiltration malicious nist soc
      fuzzing persistence-mechanism privileged-access 安全 漏洞
    weak: >-
      audit scan scanning scanner secret credential authentication detection detecting hunting secure
      compliance password permission iam oauth risk certificate tls encrypt privacy unauthorized
  data:
    about: Databases, analytics, charts and data pipelines
    strong: >-
      sql database postgres postgresql mysql sqlite mongodb redis snowflake bigquery clickhouse duckdb
      dbt etl pandas polars dataframe data-analysis data-pipeline data-quality data-warehouse csv
      parquet power-bi tableau dax spark airflow kafka elasticsearch kibana data-visualization
      matplotlib plotly seaborn data-science data-engineering business-intelligence data-cleaning
      dataverse supabase 数据库 数据分析
    weak: >-
      data analytics dashboard chart query dataset statistical statistics visualization schema
      table json metric plot regression time-series forecasting 数据
  machine-learning:
    about: Training, evaluating and serving models
    strong: >-
      machine-learning deep-learning ml mlops pytorch tensorflow jax scikit-learn hugging-face
      huggingface fine-tuning fine-tune finetuning neural reinforcement-learning rag embedding
      transformer computer-vision nlp model-training langchain vllm ollama llm-evaluation lora
      vector-database llm-application 机器学习 大模型
    weak: llm model training inference gpu cuda evaluation eval classification openai gemini ai 模型
  agents:
    about: The agent itself, with its memory, skills, prompts and teamwork
    strong: >-
      subagent sub-agent multi-agent agent-memory long-term-memory persistent-memory memory-system
      mcp-server prompt-engineering system-prompt context-window skill-creator new-skill agent-skill
      claude-md agents-md self-improvement self-improving agentic autonomous-agent agent-to-agent
      clawhub clawdhub moltbook token-usage orchestrator agent-harness custom-agent compaction
      copilot-instruction model-routing 智能体 记忆 提示词
    weak: >-
      agent memory prompt mcp context session orchestration openclaw clawdbot claude copilot persona
      autonomous hook handoff conversation reasoning heartbeat
  documents:
    about: PDFs, office files and converting between formats
    strong: >-
      pdf docx xlsx pptx excel powerpoint spreadsheet word-document slide presentation ocr latex epub
      pandoc libreoffice google-doc google-sheet ppt workbook 文档 表格 幻灯片
    weak: document markdown convert conversion converter deck form extract format formatting formatter
  media:
    about: Design, images, audio and video
    strong: >-
      image video audio music photo figma ffmpeg tts text-to-speech speech-to-text transcribe
      transcription animation illustration logo gif svg 3d blender canva podcast subtitle typography
      poster infographic comic art ux ui-design design-system excalidraw drawio thumbnail remotion
      whisper wireframe visual-design 图片 视频 音频 语音 图像 设计
    weak: design visual voice speech diagram color theme icon youtube transcript ui font render song
  writing:
    about: Drafting, editing, summarizing and translating text
    strong: >-
      translate translation translator proofread proofreading grammar humanize humanizer essay novel
      fiction storytelling technical-writing blog-post prose writing-style rewrite screenplay
      summarizer 写作 翻译 小说 文章
    weak: writing write writer article blog draft editing summarize summary tone story documentation text
  marketing:
    about: Marketing, sales, social media and commerce
    strong: >-
      marketing seo sales advertising ad campaign copywriting crm hubspot salesforce lead-generation
      outreach prospect prospecting cold-email social-media twitter tweet linkedin instagram tiktok
      xiaohongshu ecommerce e-commerce shopify cro conversion-rate influencer newsletter go-to-market
      gtm content-strategy affiliate app-store-optimization aso reddit bluesky farcaster
      营销 小红书 公众号 电商 抖音 销售
    weak: >-
      brand growth content audience funnel competitor competitive lead pricing engagement post
      landing-page launch customer churn social positioning deal amazon
  finance:
    about: Money, markets, payments and blockchains
    strong: >-
      finance financial stock trading trade crypto cryptocurrency defi blockchain wallet bitcoin
      ethereum solana nft onchain on-chain usdc erc payment stripe invoice accounting tax investment
      investor investing equity valuation dcf earnings polymarket prediction-market smart-contract
      banking bank forex expense x402 web3 staking swap evm bookkeeping cfo lending reconciliation
      股票 金融 财务 交易 投资 行情 基金
    weak: portfolio market price budget token revenue billing fund transaction cash balance money chain
  business:
    about: Strategy, product and project management, legal, compliance and people
    strong: >-
      legal contract-review nda gdpr regulatory hr hiring recruiting product-management
      product-manager prd roadmap okr scrum agile sprint stakeholder executive ceo cto coo startup
      founder project-management customer-support customer-success procurement supply-chain-planning
      logistics iso governance leadership user-story business-model vendor user-research board
      employee compensation law litigation 法律 合同 招聘 企业
    weak: >-
      business strategy strategic product compliance team management contract policy customer
      company interview decision planning organization advisor prioritization risk support process
  productivity:
    about: Mail, chat, calendars, notes, tasks and files
    strong: >-
      email gmail outlook calendar slack discord telegram whatsapp imessage sms notion obsidian
      todoist trello jira confluence asana reminder todo to-do meeting zoom feishu lark dingtalk
      inbox google-drive google-workspace sharepoint microsoft-teams note-taking task-management
      productivity twilio bookmark clipboard airtable dropbox 飞书 邮件 日历 笔记 会议 钉钉 待办
    weak: >-
      note task message messaging schedule scheduling notification contact file folder organize
      daily chat linear briefing knowledge-base automation
  web:
    about: Searching, browsing and fetching from the web
    strong: >-
      web-search search-engine scrape scraping scraper crawl crawler browser-automation news rss
      headless puppeteer selenium tavily firecrawl duckduckgo perplexity exa deep-research
      hacker-news web-page webpage brave-search searxng 搜索 新闻 爬虫 浏览器 网页
    weak: browser search web url website fetch playwright chrome browse research feed
  science:
    about: Research, medicine, mathematics and engineering
    strong: >-
      scientific bioinformatics genomic genome gene protein molecular molecule chemistry chemical
      biology biological biomedical clinical medical drug pubmed arxiv literature manuscript academic
      physics quantum rna dna single-cell sequencing meta-analysis patient disease citation
      peer-review astronomy geospatial numerical pde mathematical mathematics theorem laboratory
      healthcare pharmacology epidemiology cohort microscopy materials-science systematic-review
      biomarker fhir dicom 论文 医学 科研 学术 文献
    weak: >-
      research paper simulation science study experiment journal cell hypothesis lab trial math
      equation solver material grant pathway mesh figure abstract
  personal:
    about: Home, health, travel, learning and play
    strong: >-
      weather travel flight hotel restaurant recipe cooking fitness workout nutrition smart-home
      home-assistant spotify movie sport astrology tarot horoscope meditation habit shopping grocery
      flashcard tutor dating parenting transit sleep garmin strava diet meal wellness chess
      football pet trip language-learning 天气 旅行 健康 游戏 美食
    weak: >-
      game home health personal food learning student resume career life play coach train device
      light exam quiz course
