# Exceptions to the policy. Each counts through its `until` day, or up to that time, in UTC.
version: 2
waivers:
  - rule: acme/memory
    reason: Load test
    by: Dev <dev@example.com>
    granted: "2026-12-31T04:14:50Z"
    until: "2027-01-02T04:14:50Z"
    when: flags.service_name == "search"
    ticket: OPS-7
    signature: "U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAgfObbNxjQXtC7iKMzR2paGQrQKHVHus+yGN2pDFMqNJUAAAAKZ2F0ZXdyaWdodAAAAAAAAAAGc2hhNTEyAAAAUwAAAAtzc2gtZWQyNTUxOQAAAEC0O8x+XVE045zJA7oJtPaP/LTbsYGMtKsryIPrGGCeoM+yUS3O5g/X2iNk6EtnBN5YKoB+XWm+2m+yyvCxHj4F"
