# What Datasette says about the catalog's tables, and its canned queries.
title: Tables
description: >-
  One SQLite file. A skill is one origin; what it holds, and what the scan found, belongs to its
  versions. The views join the two.

tables:
  skills:
    description: One row for each place where a skill was found, with its current version's verdict.
    label_column: name
  versions:
    description: Each distinct content of a skill or plugin, with its verdict and profile.
    label_column: name
  sources: {description: "What was crawled, and how its last crawl went.", label_column: name}
  packages:
    description: The repositories, archives, folders and registry entries that a source lists.
    label_column: name
  problems: {description: What the last crawl of each source could not fetch or did not follow.}
  history: {description: "Which version each skill had, from when, at which commit and license."}
  candidates: {description: "Each proposed change to a skill, with the gate's decision and reasons."}
  files: {description: The files of each version.}
  blobs: {description: "Each distinct file. Its bytes may hold secrets, so data reads as NULL here."}
  texts: {description: "Each version's SKILL.md, with its secrets redacted."}
  results: {description: "Each version's whole scan result, as JSON."}
  findings: {description: "What the rules found in each version, the worst first."}
  capabilities: {description: "What each version contacts, reads, writes, runs and installs."}
  gaps: {description: "What could not be read of each version, and why."}
  claims: {description: "What the profile says of each version, with the line that shows it."}
  sandbox_steps: {description: Each command that was tried in the sandbox.}
  sandbox_events: {description: What those commands did.}
  families: {description: "Copies and near copies, with the likely original.", label_column: name}
  flags: {description: "Look-alikes, copies that add capabilities, and skills from one template."}
  decisions: {description: "Every approval and quarantine, with its reason."}
  verdict_changes: {description: Each verdict that a rescan moved.}
  search_demotions: {description: "Skills that search ranks lower, and why."}
  scanners: {description: The releases and options that versions were scanned with., label_column: name}
  task_sets: {description: Each folder that synth wrote., label_column: path}
  admissions: {description: "Each skill that synth was given, and why it gave no task."}
  tasks: {description: "Each verified task, with the digest of its skill.", label_column: name}
  trajectories: {description: "Each scripted solution and each attempt of a model."}
  task_contents: {hidden: true}
  review_queue: {description: "Skills that wait for a decision, the worst first."}
  skill_origins: {description: Where each skill comes from.}
  skill_findings: {description: The findings of each skill's current version.}
  skill_capabilities: {description: The capabilities of each skill's current version.}
  skill_needs: {description: What each skill's current version needs to run.}
  skill_history: {description: "What happened to each skill, the latest first."}
  flagged_skills: {description: "Each flag, with its skill."}
  moved_verdicts: {description: Skills whose current version's verdict was moved by a rescan.}
  sketches: {hidden: true}
  search_entries: {hidden: true}
  search_words: {hidden: true}
  search_texts: {hidden: true}
  search_vectors: {hidden: true}
  _due: {hidden: true}
  _sqlite_migrations: {hidden: true}

queries:
  worse_updates:
    title: Which updates made a skill worse?
    description: A new version with a higher verdict than the one before it. The latest 200.
    sql: |-
      SELECT event.skill_id, skills.name, publisher, old.verdict AS old_verdict,
        new.verdict AS new_verdict, event.seen_at
      FROM history AS event
      CROSS JOIN versions AS new ON new.id = event.version_id
      CROSS JOIN versions AS old ON old.id = (
        SELECT version_id FROM history WHERE skill_id = event.skill_id AND id < event.id
        ORDER BY id DESC LIMIT 1
      )
      CROSS JOIN skills ON skills.id = event.skill_id
      WHERE event.event IN ('changed', 'returned')
        AND instr('pass review incomplete block', new.verdict)
          > instr('pass review incomplete block', old.verdict)
      ORDER BY event.id DESC LIMIT 200
  recent_changes:
    title: What is new?
    description: The last 200 skills that were added, changed, relicensed, or that vanished.
    sql: |-
      SELECT skill_id, name, publisher, event, verdict, seen_at FROM skill_history LIMIT 200
  rescan_moves:
    title: Whose verdict did new rules move?
    description: The latest 200, each with the rule that it gained or lost.
    sql: |-
      SELECT * FROM moved_verdicts LIMIT 200
  popular_but_withheld:
    title: Which popular skills are withheld?
    description: What people will ask for and not get, and why. The 200 most popular.
    sql: |-
      SELECT id AS skill_id, name, publisher, popularity, verdict, reason FROM skills
      WHERE id IN (SELECT id FROM skills WHERE NOT servable ORDER BY popularity DESC, id LIMIT 200)
      ORDER BY popularity DESC, id
  risky_publishers:
    title: Which publishers have the most blocked skills?
    description: With how many of their other skills are still served. The first 200.
    sql: |-
      SELECT publisher, sum(verdict = 'block') AS blocked, sum(pending) AS pending,
        sum(servable) AS served, count(*) AS skills
      FROM skills WHERE publisher IN (SELECT publisher FROM skills WHERE verdict = 'block')
      GROUP BY publisher ORDER BY blocked DESC, publisher LIMIT 200
  served_relatives:
    title: Which served skills have a quarantined relative?
    description: Either the original of a poisoned copy, or a variant that got through. The first 200.
    sql: |-
      SELECT id AS skill_id, name, publisher, is_original, family_id FROM skills
      WHERE servable AND family_id IN (SELECT family_id FROM skills WHERE trust = 'quarantined')
      ORDER BY is_original, popularity DESC, id LIMIT 200
  imitations:
    title: Which skills imitate another?
    description: Look-alike names, and copies that add capabilities. The first 200.
    sql: |-
      SELECT * FROM flagged_skills WHERE kind IN ('look-alike', 'adds-capabilities') LIMIT 200
  largest_families:
    title: What is copied most?
    description: The 200 largest families, each by its likely original.
    sql: |-
      SELECT original_id AS skill_id, name, size, publishers, evidence FROM families
      ORDER BY size DESC LIMIT 200
  undisclosed_hosts:
    title: Which hosts do skills contact without saying so?
    description: Hosts that code contacts and SKILL.md does not mention. The 200 most common.
    sql: |-
      SELECT target AS host, count(*) AS skills
      FROM capabilities CROSS JOIN skills USING (version_id)
      WHERE kind = 'host' AND NOT disclosed GROUP BY target ORDER BY skills DESC, host LIMIT 200
  who_uses:
    title: Who uses this host, package, program or secret?
    description: For an incident. Give its name, or the start of it. The first 200.
    sql: |-
      SELECT skill_id, name, publisher, verdict, kind, target, file, line FROM skill_capabilities
      WHERE :name != '' AND target >= :name AND target < :name || char(1114111)
        AND kind IN ('host', 'package', 'program', 'secret', 'write', 'hook', 'permission')
      LIMIT 200
  runs_by_itself:
    title: Which served skills run code without being asked?
    description: Hooks, and commands that run when the skill loads. The first 200.
    sql: |-
      SELECT skills.id AS skill_id, name, publisher, target, file, line
      FROM capabilities CROSS JOIN skills USING (version_id)
      WHERE kind = 'hook' AND servable LIMIT 200
  credentials:
    title: Which credentials do skills ask for?
    description: The 200 most common.
    sql: |-
      SELECT value AS credential, count(*) AS skills
      FROM claims CROSS JOIN skills USING (version_id)
      WHERE kind = 'credential' GROUP BY value ORDER BY skills DESC, credential LIMIT 200
  unlicensed:
    title: Which served skills have no clear license?
    description: You may have no right to pass them on. The 200 most popular.
    sql: |-
      SELECT id AS skill_id, name, publisher, license, popularity FROM skills
      WHERE id IN (
        SELECT id FROM skills WHERE servable AND +license IN ('none', 'unknown')
        ORDER BY popularity DESC, id LIMIT 200
      ) ORDER BY popularity DESC, id
  verifiable:
    title: Which skills could a program check?
    description: Served originals that likely run offline with a checkable outcome. The best 200.
    sql: |-
      SELECT skills.id AS skill_id, skills.name, publisher, skills.category, skills.quality
      FROM versions CROSS JOIN skills ON skills.version_id = versions.id
      WHERE verifiable = 'likely' AND servable AND is_original
      ORDER BY skills.quality DESC, popularity DESC, skills.id LIMIT 200
  latest_decisions:
    title: What was decided, and why?
    description: The latest 200 decisions, and whether the skill has changed since.
    sql: |-
      SELECT skill_id, name, decision, decisions.reason, curator, decided_at,
        decisions.version_id != skills.version_id AS changed_since
      FROM decisions JOIN skills ON skills.id = skill_id ORDER BY decisions.id DESC LIMIT 200
