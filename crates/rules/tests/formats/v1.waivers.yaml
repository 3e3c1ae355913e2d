# Format version 1. It must stay readable, and keep its meaning, in every release.
version: 1
waivers:
  - rule: rule
    reason: Launch week
    by: platform team
    granted: 2026-01-02
    until: 2026-01-07
