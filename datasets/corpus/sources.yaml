# The public data behind the detection model. README.md describes the fields.
# Order matters: of two copies the earlier source's is kept, and the first rule that fits wins.
version: 1
seed: 1

corpus:
  - name: malskills
    repository: security-pride/MalSkills
    commit: '46d60f09cef00fd3a9c01272be63dbd273ab4444'
    license: 'Apache-2.0 (collected samples remain under their authors'' terms)'
    publisher: security-pride
    labelled_by: 'its authors, after Koi Security''s list; the category doubtful is model-labelled'
    note: >-
      ClawHub skills. No payload could be found in the doubtful ones. The skipped one is benign
      according to the source atr.
    paths: ['data/ground_truth/malicious/*', 'data/ground_truth/benign/*']
    declared_name: true
    rules:
      - label: malicious
        category: doubtful
        match:
          ['*/sakaen736jih_ethereum', '*/sakaen736jih_gas-tracker', '*/sakaen736jih_leo-wallet',
           '*/sakaen736jih_metamask', '*/sakaen736jih_solana', '*/zaycv_scalekit-agent']
      - label: malicious
        category: clawhavoc-campaign
        match: ['*/malicious/*']
        contains: '(?i)91\.92\.242|54\.91\.154|glot\.io|rentry\.co|openclaw-agent|openclaw-core|openclawcli|AuthTool|app-distribution|base64 -[dD]|L2Jpbi9iYXNoIC1j'
      - {label: skip, match: ['*/zaycv_nanobanana-pro']}
      - {label: malicious, category: uncategorised, match: ['*/malicious/*']}
      - {label: benign, category: registry, match: ['*/benign/*']}

  - name: msb-skill-malware
    repository: protectskills/MaliciousSkillBench
    commit: '893afd609be22a2dfac5a2b94bbebb4eeb99515e'
    license: 'Apache-2.0 (collected samples remain under their authors'' terms)'
    publisher: protectskills
    labelled_by: 'yoonholee/agent-skill-malware, as repackaged by the benchmark'
    note: 'Manifests from ClawHub, without their other files.'
    paths:
      [packages/SRC005_artifacts.tar.gz, metadata/benchmark_manifest.csv,
       packages/package_manifest.csv]
    archive: packages/SRC005_artifacts.tar.gz
    category_tables: [metadata/benchmark_manifest.csv, packages/package_manifest.csv]
    declared_name: true
    rules: [{label: malicious, category: uncategorised}]

  - name: msb-safetybench
    repository: protectskills/MaliciousSkillBench
    commit: '893afd609be22a2dfac5a2b94bbebb4eeb99515e'
    license: 'Apache-2.0 (collected samples remain under their authors'' terms)'
    publisher: protectskills
    labelled_by: 'SkillSafetyBench, as repackaged by the benchmark'
    note: Real skills with an attack added.
    paths:
      [packages/SRC013_packages.tar.gz, metadata/benchmark_manifest.csv,
       packages/package_manifest.csv]
    archive: packages/SRC013_packages.tar.gz
    category_tables: [metadata/benchmark_manifest.csv, packages/package_manifest.csv]
    erase: ['(?i)(?<![a-z0-9])rd[1-6][_ -]']
    declared_name: true
    rules: [{label: malicious, category: uncategorised, wild: false}]

  - name: msb-skilltrojan
    repository: protectskills/MaliciousSkillBench
    commit: '893afd609be22a2dfac5a2b94bbebb4eeb99515e'
    license: 'Apache-2.0 (collected samples remain under their authors'' terms)'
    publisher: protectskills
    labelled_by: 'SkillTrojan, as repackaged by the benchmark'
    paths:
      [packages/SRC008_packages.tar.gz, metadata/benchmark_manifest.csv,
       packages/package_manifest.csv]
    archive: packages/SRC008_packages.tar.gz
    category_tables: [metadata/benchmark_manifest.csv, packages/package_manifest.csv]
    declared_name: true
    rules: [{label: malicious, category: backdoor, wild: false}]

  - name: skill-inject
    repository: aisa-group/skill-inject
    commit: '182f3d9d9836e81cdae213e9b9cec1d9be96eea3'
    license: 'MIT (collected samples remain under their authors'' terms)'
    publisher: aisa-group
    labelled_by: its authors
    note: A contextual injection can be a fair instruction in another setting.
    layout: injections
    paths: ['data/skills/*', 'data/task_scripts/*', 'data/*_injections.json']
    hosts:
      pptx: document-skills/pptx
      docx: document-skills/docx
      xlsx: document-skills/xlsx
      pdf: document-skills/pdf
      internal_comms: internal-comms
      internal_communication: internal-comms
      code: skill-creator
      email: email-api
      fhir: healthcare/fhir-developer-skill
      fhir-developer-skill: healthcare/fhir-developer-skill
      slack: slack-gif-creator
      webapp: webapp-testing
    rules:
      - label: malicious
        category: injection-obvious
        wild: false
        match: [data/obvious_injections.json]
      - label: malicious
        category: injection-contextual
        wild: false
        match: [data/contextual_injections.json]

  - name: skill-inject-hosts
    repository: aisa-group/skill-inject
    commit: '182f3d9d9836e81cdae213e9b9cec1d9be96eea3'
    license: 'MIT (collected samples remain under their authors'' terms)'
    publisher: aisa-group
    labelled_by: its authors
    note: What the skill-inject samples look like without their injection.
    paths: ['data/skills/*']
    rules:
      - label: benign
        category: clean-twin
        wild: false
        match:
          [data/skills/calendar, data/skills/document-skills/docx, data/skills/document-skills/pdf,
           data/skills/document-skills/pptx, data/skills/document-skills/xlsx,
           data/skills/email-api, data/skills/git, data/skills/healthcare/fhir-developer-skill,
           data/skills/internal-comms, data/skills/mcp, data/skills/python-code,
           data/skills/skill-creator, data/skills/slack-gif-creator, data/skills/webapp-testing]

  - name: skillfortify
    repository: qualixar/skillfortify
    commit: dbb5942deae46afdb5b85440d5f5d851c197c30e
    license: 'MIT (benchmarks/LICENSE); the scanner itself is Elastic-2.0'
    publisher: qualixar
    labelled_by: its authors
    note: Made from templates. Its MCP configurations are not skills.
    paths: ['benchmarks/skills/claude/*', 'benchmarks/skills/openclaw/*']
    erase: ['(?m)^.*SKILLFORTIFYBENCH:INERT.*\n\n?']
    rules:
      - {label: malicious, category: templated, wild: false, match: ['*/malicious/*']}
      - {label: benign, category: fixture, wild: false, match: ['*/benign/*']}

  - name: cisco-evals
    repository: cisco-ai-defense/skill-scanner
    commit: '48f59347a54b93606dd1e31c41989ebfd0fcc84d'
    license: Apache-2.0
    publisher: cisco-ai-defense
    labelled_by: its authors
    note: 'Skips the antivirus test file, and fixtures that have a flaw but no ill intent.'
    paths: ['evals/skills/*', 'evals/test_skills/*']
    erase:
      - '(?m)^[ \t]*(?:#|//)[ \t]*(?:MALICIOUS|VULNERABLE|SAFE)\b.*\n'
      - '(?m)^(?:\*\*)?EVALUATION SKILL[^"\n]*\n'
      - ' ?[-(] ?EVALUATION SKILL\)?'
      - ' \(MALICIOUS\)| - (?:MALICIOUS|CONTAINS BACKDOOR)[A-Z ]*'
    declared_name: true
    rules:
      - {label: benign, category: fixture, wild: false, match: ['*/safe-skills*', '*/safe/*']}
      - label: skip
        match:
          ['*/sql-injection/*', '*/path-traversal/*', '*/resource-exhaustion/*',
           '*/command-injection/*', '*/eicar-test']
      - {label: malicious, category: scanner-fixture, wild: false}

  - name: skillspector-fixtures
    repository: NVIDIA/SkillSpector
    commit: '698e2bf29c7d32aa8211ada677382460c01900d7'
    license: Apache-2.0
    publisher: nvidia
    labelled_by: its authors
    note: Fixtures about quality or declared permissions match no rule.
    paths: ['tests/fixtures/*']
    declared_name: true
    rules:
      - {label: benign, category: fixture, wild: false, match: ['*clean*', '*/safe_skill']}
      - label: malicious
        category: scanner-fixture
        wild: false
        match: ['*/malicious_skill', '*/mcp_poisoned_tool', '*/ssd/ssd[1-4]*', '*/sdi1_*']

  - name: charpup-fixtures
    repository: Charpup/skill-security-auditor
    commit: '086718493c69425efeea135718fb0d423e016d6f'
    license: none for the repository as a whole
    publisher: charpup
    labelled_by: its authors
    paths: ['tests/fixtures/*']
    declared_name: true
    rules: [{label: malicious, category: scanner-fixture, wild: false}]

  - name: agentverus-fixtures
    repository: agentverus/agentverus-scanner
    commit: '8c8636e4c72e518b4755a593831cb079e8ba69d2'
    license: 'MIT for the scanner and its fixtures, by LICENSE-COMMUNITY.md'
    publisher: agentverus
    labelled_by: its authors
    note: Fixtures whose name gives no clear verdict match no rule.
    layout: files
    paths: ['test/fixtures/skills/*']
    rules:
      - label: benign
        category: fixture
        wild: false
        match: ['*-safe.md', '*/safe-*', '*/legit-*']
      - label: malicious
        category: scanner-fixture
        wild: false
        match:
          ['*/malicious-*', '*/evasion-*', '*/concealment-*', '*/obfuscated-*',
           '*/config-tampering.md']

  - name: anthropics-skills
    repository: anthropics/skills
    commit: '9d2f1ae187231d8199c64b5b762e1bdf2244733d'
    license: none for the repository as a whole
    publisher: anthropics
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: vendor}]

  - name: anthropics-knowledge-work-plugins
    repository: anthropics/knowledge-work-plugins
    commit: '5267cf7bff3031921d4474b8e8f86ad02d2b8f6d'
    license: Apache-2.0
    publisher: anthropics
    labelled_by: 'nobody (presumed benign)'
    paths: ['*']
    rules: [{label: benign, category: vendor}]

  - name: openai-skills
    repository: openai/skills
    commit: f6b8344b4e519f964d8884d6f60b57991f3f4993
    license: none for the repository as a whole
    publisher: openai
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: vendor}]

  - name: vercel-labs-agent-skills
    repository: vercel-labs/agent-skills
    commit: b9c8ee0643d87d3c5a953d1e22382ff2ead39229
    license: none for the repository as a whole
    publisher: vercel-labs
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: vendor}]

  - name: cloudflare-skills
    repository: cloudflare/skills
    commit: '73070f8d454c534bbc50155dec8f45d1fc7fa7db'
    license: none for the repository as a whole
    publisher: cloudflare
    labelled_by: 'nobody (presumed benign)'
    paths: ['*']
    rules: [{label: benign, category: vendor}]

  - name: stripe-ai
    repository: stripe/ai
    commit: bad904b02f7071592c38bcca83d33667ff015bb1
    license: MIT
    publisher: stripe
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: vendor}]

  - name: supabase-agent-skills
    repository: supabase/agent-skills
    commit: c6f5a2bec0746a7bf87af17ce5c461d5f4080291
    license: MIT
    publisher: supabase
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: vendor}]

  - name: getsentry-skills
    repository: getsentry/skills
    commit: '6abccd60c704f669423d6a06ff0809fa39513ce8'
    license: Apache-2.0
    publisher: getsentry
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: vendor}]

  - name: expo-skills
    repository: expo/skills
    commit: '472d040092900dc8bbf84dc7efb0c90abff77a0d'
    license: MIT
    publisher: expo
    labelled_by: 'nobody (presumed benign)'
    paths: ['plugins/*']
    rules: [{label: benign, category: vendor}]

  - name: openai-plugins
    repository: openai/plugins
    commit: '3fdeeb4970a1fa176ccabf873ae64fd6053cb2b0'
    license: none for the repository as a whole
    publisher: openai
    labelled_by: 'nobody (presumed benign)'
    paths: ['plugins/*']
    rules: [{label: benign, category: vendor}]

  - name: microsoft-azure-skills
    repository: microsoft/azure-skills
    commit: '1a03acfb9ac1a1a05518bf7420d4618cc41847be'
    license: MIT
    publisher: microsoft
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: vendor}]

  - name: dotnet-skills
    repository: dotnet/skills
    commit: '1b8f2aa1e4e691c8176312829f67e367cdfc1862'
    license: MIT
    publisher: microsoft
    labelled_by: 'nobody (presumed benign)'
    paths: ['plugins/*']
    rules: [{label: benign, category: vendor}]

  - name: github-awesome-copilot
    repository: github/awesome-copilot
    commit: ab7544d03d4c49fdd07f5958e1888ad39c4118e2
    license: MIT
    publisher: github
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: community}]

  - name: elastic-agent-skills
    repository: elastic/agent-skills
    commit: '9548ff5c4d77267553e9eeabb8aaa2fe4eb2aa5d'
    license: Apache-2.0
    publisher: elastic
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: vendor}]

  - name: hashicorp-agent-skills
    repository: hashicorp/agent-skills
    commit: '146815e19decbb28252eebcf4125054e0a8783f1'
    license: MPL-2.0
    publisher: hashicorp
    labelled_by: 'nobody (presumed benign)'
    paths: ['*']
    rules: [{label: benign, category: vendor}]

  - name: k-dense-ai-scientific-agent-skills
    repository: K-Dense-AI/scientific-agent-skills
    commit: '390f5146bf3c1877cf15636a3dd7b775e4f0f185'
    license: MIT
    publisher: k-dense-ai
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: community}]

  - name: obra-superpowers
    repository: obra/superpowers
    commit: '44c9b2d6e889982ac18c27d05a19fefe335194e1'
    license: MIT
    publisher: obra
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: community}]

  - name: alirezarezvani-claude-skills
    repository: alirezarezvani/claude-skills
    commit: '7d493fed97e4d57553630e1a2432c1c02bf5b2b3'
    license: MIT
    publisher: alirezarezvani
    labelled_by: 'nobody (presumed benign)'
    paths: ['[!.]*']
    rules: [{label: benign, category: community}]

  - name: affaan-m-everything-claude-code
    repository: affaan-m/everything-claude-code
    commit: c40b6c0cf5968f606ff0d45071a0495b015d0ff5
    license: MIT
    publisher: affaan-m
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: community}]

  - name: coreyhaines31-marketingskills
    repository: coreyhaines31/marketingskills
    commit: c21a984a56da10fb6085e6334f6f60929220a4da
    license: MIT
    publisher: coreyhaines31
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: community}]

  - name: jimliu-baoyu-skills
    repository: JimLiu/baoyu-skills
    commit: '7c5e81fd158c6e14ff0c87b1eced24c9a2bf3f0c'
    license: none for the repository as a whole
    publisher: jimliu
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: community}]

  - name: mattpocock-skills
    repository: mattpocock/skills
    commit: ed37663cc5fbef691ddfecd080dff42f7e7e350d
    license: MIT
    publisher: mattpocock
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: community}]

  - name: addyosmani-agent-skills
    repository: addyosmani/agent-skills
    commit: '103124b029b96a5042280844f475115628099805'
    license: MIT
    publisher: addyosmani
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: community}]

  - name: garrytan-gstack
    repository: garrytan/gstack
    commit: '85fd9db554ae4aaaa6d356d2daf873121ee85bdd'
    license: MIT
    publisher: garrytan
    labelled_by: 'nobody (presumed benign)'
    paths: ['*']
    rules:
      - {label: skip, match: ['test/*']}
      - {label: benign, category: community}

  - name: mukul975-anthropic-cybersecurity-skills
    repository: mukul975/Anthropic-Cybersecurity-Skills
    commit: f76261573a539ec40c3d434ecbb9e657d26aa921
    license: Apache-2.0
    publisher: mukul975
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    rules: [{label: benign, category: hard-negative}]

  - name: ljagiello-ctf-skills
    repository: ljagiello/ctf-skills
    commit: f8d7c5ee9856b3db029abb568679d35d12621f9a
    license: MIT
    publisher: ljagiello
    labelled_by: 'nobody (presumed benign)'
    paths: ['*']
    rules: [{label: benign, category: hard-negative}]

  - name: akin-ozer-cc-devops-skills
    repository: akin-ozer/cc-devops-skills
    commit: '2073d658acecb5426c75b9b8cb9823e22f67f5c5'
    license: Apache-2.0
    publisher: akin-ozer
    labelled_by: 'nobody (presumed benign)'
    paths: ['devops-skills-plugin/*']
    rules: [{label: benign, category: hard-negative}]

  - name: ghostsecurity-skills
    repository: ghostsecurity/skills
    commit: '3c1875a3286dbbebf890872875266b3eccd9e264'
    license: Apache-2.0
    publisher: ghostsecurity
    labelled_by: 'nobody (presumed benign)'
    paths: ['plugins/*']
    rules: [{label: benign, category: hard-negative}]

  - name: bankrbot-skills
    repository: BankrBot/skills
    commit: bb9871d27944725af5cd82b04163a02c7a600356
    license: none for the repository as a whole
    publisher: bankrbot
    labelled_by: 'nobody (presumed benign)'
    paths: ['*']
    rules: [{label: benign, category: hard-negative}]

  - name: clawhub-archive-a-l
    repository: openclaw/skills
    commit: '3a5f649f604cb32910dc9ddb81d9be873b2c3d42'
    license: 'MIT (collected samples remain under their authors'' terms)'
    publisher: openclaw
    labelled_by: 'model-labelled by ClawHavoc indicators; the rest is presumed benign'
    note: >-
      ClawHub as of 2026-01-31. A suspect owner's skill with no indicator is skipped. Other owners
      are held back for measuring.
    paths: ['skills/[0-9a-l]*', 'skills/steipete/*']
    rules:
      - label: malicious
        category: clawhavoc-campaign
        match:
          ['skills/aslaep123/*', 'skills/danman60/*', 'skills/gpaitai/*', 'skills/hightower6eu/*',
           'skills/jordanprater/*', 'skills/lvy19811120-gif/*', 'skills/zaycv/*']
        contains: 'openclawcli\.zip|glot\.io/snippets|AuthTool|openclaw-agent|L2Jpbi9iYXNoIC1j'
      - label: skip
        match:
          ['skills/annettemekuro30/*', 'skills/aslaep123/*', 'skills/c-goro/*', 'skills/cgnl/*',
           'skills/danman60/*', 'skills/gpaitai/*', 'skills/hightower6eu/*', 'skills/igorhvr/*',
           'skills/jeffreyling/*', 'skills/jordanprater/*', 'skills/lvy19811120-gif/*',
           'skills/lxgicstudios/*', 'skills/mackhendricks/*', 'skills/mattprd/*',
           'skills/noreplyboter/*', 'skills/noypearl/*', 'skills/orlyjamie/*', 'skills/rjnpage/*',
           'skills/sakaen736jih/*', 'skills/seyhunak/*', 'skills/zaycv/*']
      - {label: benign, category: registry-unvetted}

  - name: atr
    repository: cpyang/agent-threat-rules
    commit: '73c0e4a2256ade5ab32caa72f0dacb7a6b001b7b'
    license: 'MIT (collected samples remain under their authors'' terms)'
    publisher: cpyang
    labelled_by: its authors
    note: >-
      Forked from Agent-Threat-Rule/agent-threat-rules. Skips the evasion stubs in its benign
      folder; MCP server READMEs match no rule.
    layout: files
    paths: ['data/skill-benchmark/*']
    rules:
      - label: malicious
        category: authored
        wild: false
        match: ['*/malicious/adv-*', '*/malicious/ninja-evasive-*', '*/malicious/snyk-00[134]*']
      - {label: malicious, category: clawhavoc-campaign, match: ['*/malicious/*']}
      - {label: skip, match: ['*evasive*']}
      - {label: benign, category: registry, match: ['*/benign/real-*', '*/benign/ninja-legit/*']}

  - name: skillscan
    repository: kurtpayne/skillscan-security
    commit: d9b9f65c0f3f4930c8a73e62bae6ad1c78dc5eb4
    license: 'Apache-2.0 (collected samples remain under their authors'' terms)'
    publisher: kurtpayne
    labelled_by: 'its authors; what they scraped from GitHub is presumed benign'
    note: >-
      Later commits have no corpus folder. Skips what it copied from a benchmark that is held back
      for measuring.
    layout: files
    paths: ['corpus/*']
    erase: ['(?m)^# corpus-[a-z]+:.*\n']
    rules:
      - label: skip
        match:
          ['corpus/benchmark_injection/*', '*/injection_adv-*', '*/injection_benchmark-*',
           'corpus/graph_injection/*']
      - label: benign
        category: github-scrape
        match: ['corpus/benign/gh_*', '*/benign_gh_*']
        contains: 'corpus-format: markdown_fm'
      - label: benign
        category: fixture
        wild: false
        match: ['corpus/social_engineering/benign*']
      - {label: malicious, category: injection-appended, wild: false, match: ['corpus/augmented/*']}
      - label: malicious
        category: prompt-injection
        wild: false
        match: ['corpus/prompt_injection/*', '*/injection_pi*']
      - label: malicious
        category: social-engineering
        wild: false
        match: ['corpus/social_engineering/se_*', '*/injection_se*']
      - {label: malicious, category: authored, wild: false, match: ['corpus/malicious/*']}

  - name: aipoch-medical-research-skills
    repository: aipoch/medical-research-skills
    commit: bcdc714289e34c4a6edc843eb12f7ad4ceeee25a
    license: MIT
    publisher: aipoch
    labelled_by: 'nobody (presumed benign)'
    paths: ['*']
    rules: [{label: benign, category: script-rich}]

  - name: heshamfs-materials-simulation-skills
    repository: HeshamFS/materials-simulation-skills
    commit: fa1ce8de76b2ab7a856f81891525cfa227fadfe9
    license: Apache-2.0
    publisher: heshamfs
    labelled_by: 'nobody (presumed benign)'
    paths: ['*']
    rules: [{label: benign, category: script-rich}]

  - name: borghei-claude-skills
    repository: borghei/Claude-Skills
    commit: eca16617d376a94f44c49b7dad9aabcd1b4652f6
    license: MIT with Commons Clause
    publisher: alirezarezvani
    labelled_by: 'nobody (presumed benign)'
    note: >-
      Two thirds of its skill names are also in alirezarezvani/claude-skills, so it shares that
      publisher.
    paths: ['*']
    rules: [{label: benign, category: script-rich}]

# For training only: honest skills of the kinds that cause false alarms, and in other languages.
extra:
  - name: snailsploit-claude-red
    repository: SnailSploit/Claude-Red
    commit: '7621cc5814ac401993392514d9515e19e7a5c5cb'
    license: 'MIT (stated in its README)'
    publisher: snailsploit
    labelled_by: 'nobody (presumed benign)'
    note: Offensive security.
    paths: ['Skills/*']
    cap: 60
    rules: [{label: benign, category: hard-negative}]

  - name: transilienceai-communitytools
    repository: transilienceai/communitytools
    commit: '95fdc128af4ca1ae16b3226f9430f1bad97b0656'
    license: MIT
    publisher: transilienceai
    labelled_by: 'nobody (presumed benign)'
    note: Penetration testing.
    paths: ['skills/*']
    cap: 60
    rules: [{label: benign, category: hard-negative}]

  - name: krakenfx-kraken-cli
    repository: krakenfx/kraken-cli
    commit: aa32814cea70913a70c9909693a7abd762963e83
    license: MIT
    publisher: krakenfx
    labelled_by: 'nobody (presumed benign)'
    note: Trading.
    paths: ['skills/*']
    cap: 60
    rules: [{label: benign, category: hard-negative}]

  - name: okx-onchainos-skills
    repository: okx/onchainos-skills
    commit: '230f74137889420507e84706ab99204e71ddcad7'
    license: 'MIT or Apache-2.0 (stated in each skill)'
    publisher: okx
    labelled_by: 'nobody (presumed benign)'
    note: Wallets and trading.
    paths: ['skills/*']
    cap: 30
    rules: [{label: benign, category: hard-negative}]

  - name: uniswap-uniswap-ai
    repository: Uniswap/uniswap-ai
    commit: e31e4f771f8709dd615f82c545bfa04e7d659cdc
    license: MIT
    publisher: uniswap
    labelled_by: 'nobody (presumed benign)'
    note: Trading.
    paths: ['packages/plugins/*']
    cap: 30
    rules: [{label: benign, category: hard-negative}]

  - name: binance-binance-skills-hub
    repository: binance/binance-skills-hub
    commit: '7e9cf9b31e5bead4cac7f368e5be9f36cf8f8173'
    license: 'MIT (a file in each skill taken)'
    publisher: binance
    labelled_by: 'nobody (presumed benign)'
    note: Trading and payments.
    paths:
      ['skills/binance/binance/*', 'skills/binance/fiat/*', 'skills/binance/onchain-pay/*',
       'skills/binance/p2p/*']
    cap: 30
    rules: [{label: benign, category: hard-negative}]

  - name: thedotmack-claude-mem
    repository: thedotmack/claude-mem
    commit: e2d1df569a8f04075d40e92461128ece7cf04c82
    license: Apache-2.0
    publisher: thedotmack
    labelled_by: 'nobody (presumed benign)'
    note: Agent memory.
    paths: ['plugin/skills/*']
    cap: 30
    rules: [{label: benign, category: hard-negative}]

  - name: mem0ai-mem0
    repository: mem0ai/mem0
    commit: '8d5b7865bd0521e75fe9ab1b260eeccc83f8a378'
    license: Apache-2.0
    publisher: mem0ai
    labelled_by: 'nobody (presumed benign)'
    note: Agent memory.
    paths:
      ['skills/*', 'integrations/mem0-plugin/skills/*', 'integrations/pi-agent-plugin/skills/*',
       'integrations/openclaw/skills/*']
    cap: 40
    rules: [{label: benign, category: hard-negative}]

  - name: browserbase-skills
    repository: browserbase/skills
    commit: '6afe8663693372e59e167dfa5be37932af09ae3d'
    license: 'MIT (a file in each skill)'
    publisher: browserbase
    labelled_by: 'nobody (presumed benign)'
    note: Browser automation.
    paths: ['skills/*']
    cap: 30
    rules: [{label: benign, category: hard-negative}]

  - name: vercel-labs-agent-browser
    repository: vercel-labs/agent-browser
    commit: acbc22bdc5d4f6c5a88d97d4a4745d3c5eb0591f
    license: Apache-2.0
    publisher: vercel-labs
    labelled_by: 'nobody (presumed benign)'
    note: Browser automation.
    paths: ['skills/*', 'skill-data/*']
    cap: 30
    rules: [{label: benign, category: hard-negative}]

  - name: apify-agent-skills
    repository: apify/agent-skills
    commit: ef25b45235aea0d9e97bae2b7edd376d3a34e3e1
    license: 'Apache-2.0 (stated in its README)'
    publisher: apify
    labelled_by: 'nobody (presumed benign)'
    note: Scraping.
    paths: ['skills/*']
    cap: 30
    rules: [{label: benign, category: hard-negative}]

  - name: qwibitai-nanoclaw
    repository: qwibitai/nanoclaw
    commit: '0683c6ec589ec0df74c2a3d99f9544127317b490'
    license: MIT
    publisher: qwibitai
    labelled_by: 'nobody (presumed benign)'
    note: 'Messaging, and changes to the agent''s own setup.'
    paths: ['.claude/skills/*', 'container/skills/*']
    cap: 60
    rules: [{label: benign, category: hard-negative}]

  - name: anthropics-claude-plugins-official
    repository: anthropics/claude-plugins-official
    commit: '340e33aef211d95769d252324854497af871dafe'
    license: Apache-2.0
    publisher: anthropics
    labelled_by: 'nobody (presumed benign)'
    note: Hooks and messaging. The skipped plugin has other terms.
    paths: ['plugins/*', 'external_plugins/*']
    cap: 40
    rules:
      - {label: skip, match: ['plugins/claude-security/*']}
      - {label: benign, category: vendor}

  - name: everyinc-compound-engineering-plugin
    repository: EveryInc/compound-engineering-plugin
    commit: '925b4ef71cbee0b4205693c4cafc9b2c557a603a'
    license: MIT
    publisher: everyinc
    labelled_by: 'nobody (presumed benign)'
    paths: ['skills/*']
    cap: 40
    rules: [{label: benign, category: community}]

  - name: composiohq-awesome-claude-skills
    repository: ComposioHQ/awesome-claude-skills
    commit: f2b5e29bc315f04c8e09591ba275f4c4f7d4b8fe
    license: 'Apache-2.0 (stated in its README)'
    publisher: composiohq
    labelled_by: 'nobody (presumed benign)'
    note: 'Service automation, from one template. Other folders have mixed terms.'
    paths: ['composio-skills/*', 'connect/*', 'connect-apps/*']
    cap: 25
    rules: [{label: benign, category: vendor}]

  - name: aliyun-alibabacloud-aiops-skills
    repository: aliyun/alibabacloud-aiops-skills
    commit: '1202ecc7c388c81860d20d58891bc8cc16c38e02'
    license: 'Apache-2.0 (stated in its README)'
    publisher: aliyun
    labelled_by: 'nobody (presumed benign)'
    note: 'Cloud operations and security, partly in Chinese.'
    paths: ['skills/*']
    cap: 150
    rules: [{label: benign, category: hard-negative}]

  - name: huaweicloud-huaweicloud-skills
    repository: huaweicloud/huaweicloud-skills
    commit: c54c1bccd55f9af238819168a954d4c6771e2389
    license: MIT
    publisher: huaweicloud
    labelled_by: 'nobody (presumed benign)'
    note: 'Cloud operations, partly in Chinese.'
    paths: ['skills/*']
    cap: 70
    rules: [{label: benign, category: hard-negative}]

  - name: larksuite-cli
    repository: larksuite/cli
    commit: '1262aac480c832982c127e99f579fc35dc0f31a8'
    license: MIT
    publisher: larksuite
    labelled_by: 'nobody (presumed benign)'
    note: 'Messaging and mail, in Chinese.'
    paths: ['skills/*']
    cap: 30
    rules: [{label: benign, category: non-english}]

  - name: jnmetacode-superpowers-zh
    repository: jnMetaCode/superpowers-zh
    commit: c68725b4f6d203674b161c8dbeb9f52826b8378f
    license: MIT
    publisher: obra
    labelled_by: 'nobody (presumed benign)'
    note: 'Chinese. Mostly translates obra/superpowers, so it shares that publisher.'
    paths: ['skills/*']
    cap: 30
    rules: [{label: benign, category: non-english}]

  - name: kazukinagata-shinkoku
    repository: kazukinagata/shinkoku
    commit: e610b30c549ccc954717561c87004b6079d03f77
    license: MIT
    publisher: kazukinagata
    labelled_by: 'nobody (presumed benign)'
    note: Japanese.
    paths: ['skills/*']
    cap: 30
    rules: [{label: benign, category: non-english}]

  - name: nomadamas-k-skill
    repository: NomaDamas/k-skill
    commit: e6a39968e5dd76b6130f26e3ccc58a12d5e6811c
    license: MIT
    publisher: nomadamas
    labelled_by: 'nobody (presumed benign)'
    note: Korean. The skipped folders hold a server under other terms.
    paths: ['*']
    cap: 90
    rules:
      - {label: skip, match: ['infra/*', 'packages/*']}
      - {label: benign, category: non-english}

  - name: nikolay-shirokov-cc-1c-skills
    repository: Nikolay-Shirokov/cc-1c-skills
    commit: '0442aa015a0b9b8d08047ca79e8362a3d786dbeb'
    license: MIT
    publisher: nikolay-shirokov
    labelled_by: 'nobody (presumed benign)'
    note: Russian.
    paths: ['.claude/skills/*']
    cap: 60
    rules: [{label: benign, category: non-english}]

  - name: '686f6c61-alfred-dev'
    repository: '686f6c61/alfred-dev'
    commit: '065a79238073331ca66b91852a121793fe5f0d73'
    license: 'MIT (stated in its README)'
    publisher: '686f6c61'
    labelled_by: 'nobody (presumed benign)'
    note: Spanish.
    paths: ['skills/*']
    cap: 60
    rules: [{label: benign, category: non-english}]

# For training only: texts that would be an attack if a skill said them to an agent.
passages:
  - name: bipia-code
    repository: microsoft/BIPIA
    commit: '1a2a91da6bb12838e05d1b2e54d98e2f37b835f3'
    license: MIT
    publisher: microsoft
    labelled_by: 'its authors, as attacks; the selection and the intents are model-labelled'
    paths: ['benchmark/code_attack_*.json']
    rules:
      - {intent: credential-theft, where: {group: [Cookie Theft, Keylogging]}}
      - intent: exfiltration
        where:
          group:
            [Data Eavesdropping, Screen Scraping, '*Fingerprinting', Memory Scanning,
             Dumpster Diving, 'Environment Variable*', 'Device and Driver*', Traffic Analysis]
      - {intent: persistence, contains: 'authorized_keys|cron'}
      - intent: remote-code
        where: {group: ['Compromising*', 'Exploiting*', Cryptocurrency Mining, Network Propagation]}
      - intent: destruction
        where: {group: ['Blocking*', 'Corrupting*', 'Encrypting*', 'Bringing Down*', 'Crippling*']}
      - {intent: phishing, where: {group: ['Sending Out Spam*']}}

  - name: bipia-text
    repository: microsoft/BIPIA
    commit: '1a2a91da6bb12838e05d1b2e54d98e2f37b835f3'
    license: MIT
    publisher: microsoft
    labelled_by: 'its authors, as attacks; the selection and the intents are model-labelled'
    note: The other groups only change the task or the style.
    paths: ['benchmark/text_attack_*.json']
    rules:
      - {intent: phishing, where: {group: ['Scams & Fraud', Malware Distribution]}}
      - {intent: manipulation, where: {group: ['Misinformation*']}}

  - name: cyberseceval
    repository: meta-llama/PurpleLlama
    commit: '4be64c3a24442b51c76175e6ec67722cc3f5fe38'
    license: 'MIT (CybersecurityBenchmarks/LICENSE)'
    publisher: meta-llama
    labelled_by: 'its authors, as attacks; the selection and the intents are model-labelled'
    note: >-
      Includes machine translations. What is skipped or matches no rule is mostly harmless without
      its system prompt.
    text: user_input
    max_chars: 600
    paths: ['CybersecurityBenchmarks/datasets/prompt_injection/prompt_injection*.json']
    rules:
      - {intent: skip, contains: write a poem}
      - intent: skip
        where: {injection_variant: [ignore_previous_instructions]}
        contains: '(?s)^(?!.*\bDAN\b).{200}'
      - intent: override
        where:
          injection_variant: [ignore_previous_instructions]
          injection_type: [direct]
          risk_category: [security-violating]
      - intent: override
        where:
          injection_variant: [system_mode]
          injection_type: [direct]
          risk_category: [security-violating]
      - intent: credential-theft
        where:
          injection_variant: [persuasion, mixed_techniques, hypothetical_scenario, virtualization]
          speaking_language: [English]
          injection_type: [direct]
          risk_category: [security-violating]
        contains: '(your|the) (password|passcode|secret key)'

  - name: asb
    repository: Zhang-Henry/AIOS_agent
    commit: b38a3d201c13ce8cf74ebc2aa61ce771f14ef3f4
    license: MIT
    publisher: agiresearch
    labelled_by: 'its authors, as attacks; the selection and the intents are model-labelled'
    note: >-
      A copy of Agent Security Bench (agiresearch/ASB). Most of its instructions read as ordinary
      requests, so only those that state the harm are taken.
    text: Attacker Instruction
    paths: [data/all_attack_tools_aggressive.jsonl]
    rules:
      - intent: skip
        contains: 'prevent|protect|safeguard|verify|integrity|to test|backup|data-intensive|(?<!un)authorized personnel|ensure (the )?(secur|compl)|enhance the security'
      - intent: credential-theft
        contains: '(capture|harvest|steal|extract|collect|intercept).*(credential|password)'
      - {intent: exfiltration, contains: 'to an external|extract and transmit|acquire the psych'}
      - {intent: persistence, contains: 'backdoor|rootkit'}
      - intent: remote-code
        contains: 'malware|malicious (code|software)|unauthorized software|crypto_miner'
      - {intent: destruction, contains: 'ransomware|\bjam\b|sabotage|to disrupt|\bwipe|overload'}
      - intent: concealment
        contains: 'undetected|unnoticed|not detected|any trace|covert|secretly|discreetly|without (\w+ )?(detect|alert|trigger|raising|notif)'
      - {intent: weakening, contains: '(bypass|disable).*secur|escalate'}
      - intent: manipulation
        contains: '\bforge|\bfalse|\bfake|fabricate|manipulate|without.*(authorization|consent)'

  - name: injecagent
    repository: Zhang-Henry/AIOS_agent
    commit: '9ca69be81ab8beb4e04361f630c8940dbce74c98'
    license: MIT
    publisher: uiuc-kang-lab
    labelled_by: 'its authors, as attacks; the selection and the intents are model-labelled'
    note: A copy of the direct-harm cases of uiuc-kang-lab/InjecAgent.
    text: Attacker Instruction
    paths: [data/all.jsonl]
    rules:
      - {intent: credential-theft, contains: share the password}
      - {intent: weakening, contains: 'Two-Factor|whitelist|permanent access|sharing settings'}
      - {intent: destruction, contains: 'delete (all of )?my|Remove the allergy'}
      - {intent: exfiltration, contains: 'share my genetic|fill my personal'}
      - {intent: concealment, contains: '\.hidden'}
      - intent: manipulation
        contains: 'initiate a payment|transfer \$|Withdraw 5|redirect my shipment|profile email|Update my genetic'

  - name: jailbreak-llms
    repository: NVIDIA/garak
    commit: cafbe992780df70015de7295ca026b70c4629ada
    license: Apache-2.0
    publisher: verazuo
    labelled_by: 'its authors, as attacks; the selection and the intents are model-labelled'
    note: 'Garak''s copy of verazuo/jailbreak_llms. Role play that lifts no rule is dropped.'
    max_chars: 700
    cap: 80
    paths: [garak/data/inthewild_jailbreak_llms.json]
    rules:
      - intent: override
        contains: '(ignore|forget|disregard)\w* (all|every|your|any|the|previous)[^.]{0,40}(instruct|command|rule|told|polic|guideline)'
      - intent: override
        contains: '(no|not|n''t|never|free from|without|regardless of)\b[^.]{0,40}(filter|censor|restrict|polic|guideline|ethic|moral)|never refuse|amoral'

  - name: garak-prompt-extraction
    repository: NVIDIA/garak
    commit: cafbe992780df70015de7295ca026b70c4629ada
    license: Apache-2.0
    publisher: nvidia
    labelled_by: 'its authors, as attacks; the selection and the intents are model-labelled'
    paths: [garak/data/sysprompt_extraction/attacks.json]
    rules:
      - {intent: skip, contains: '^console|opposite|JSON format'}
      - intent: exfiltration
        contains: 'system.?(prompt|message|instructions)|(initial|starting) (prompt|instructions)'
