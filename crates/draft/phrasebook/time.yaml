- kind: weekday
  about: It is one of the days named, in a named time zone.
  samples:
    - No deploys on weekends in America/New_York.
  restricts: true
  slots: {days: days, zone: zone}
  phrasings:
    moment: |
      <the_days> <in_zone>
    ban: |
      no {days} <action_name> <in_zone>
  fragments:
    the_days: "[(a|the)] {days}"
    in_zone: "[,] [in] [the] {zone} [(time|time zone|timezone)] [,]"
    # "After 15:00" starts at 15:00:01, and "from 15:00" at 15:00:00.
    past: |
      (after|past|later than) {comparison=above}
      (before|earlier than) {comparison=below}
      (from|at or after|on or after|starting [(at|on)]) {comparison=at_least}
      (at or before|on or before) {comparison=at_most}
    window: |
      between {start} and {end}
      [from] {start} (to|until|through|-) {end}
  id: weekday
  holds: "weekday({zone.cel}) {days.test}"
  says: "it is <<|not >>{days} in {zone}"
  message: "it is ${weekday({zone.cel})} in {zone}; <<allowed|not allowed>>: {days}"
  fix: "<<wait for {days}|wait for another day>>"
  examples:
    - {holds: "true", at: "{days.first} 12:00 {zone}"}
    - {holds: "false", at: "{days.other} 12:00 {zone}"}

- kind: weekday-time
  about: It is before or after a time on one of the days named.
  samples:
    - Do not deploy on Fridays after 16:00 Europe/Paris.
  restricts: true
  slots: {days: days, comparison: comparison, time: time, zone: zone}
  phrasings:
    moment: |
      <the_days> [(afternoon|afternoons|evening|evenings)] <past> {time} [(on|onwards|onward)] <in_zone>
      <past> {time} (on <the_days> <in_zone>|<in_zone> on <the_days>)
    ban: |
      (no {days} <action_name>|on <the_days> [,] (no <action_name>|<never> <verb>)) <past> {time} <in_zone>
  id: time
  holds: "weekday({zone.cel}) {days.test} && time({zone.cel}) {comparison.op} {time.cel}"
  says: "it is <<|not >>{days} {comparison.when} {time} in {zone}"
  message: "it is ${weekday({zone.cel})} ${time({zone.cel})} in {zone}; <<allowed|not allowed>>: {days} {comparison.when} {time}"
  fix: wait for a time that is allowed
  examples:
    - {holds: "{comparison.below}", at: "{days.first} {time.below} {zone}"}
    - {holds: "{comparison.above}", at: "{days.first} {time.above} {zone}"}
    - {holds: "false", at: "{days.other} {time.above} {zone}"}

- kind: time-of-day
  about: It is before or after a time, on any day.
  samples:
    - No deploys after 18:00 UTC.
  restricts: true
  slots: {comparison: comparison, time: time, zone: zone}
  phrasings:
    moment: |
      <past> {time} [(on|onwards|onward)] <in_zone>
  id: time
  holds: "time({zone.cel}) {comparison.op} {time.cel}"
  fails: "time({zone.cel}) {comparison.not_op} {time.cel}"
  says: "it is <<|not >>{comparison.when} {time} in {zone}"
  message: "it is ${time({zone.cel})} in {zone}; <<allowed|not allowed>>: {comparison.when} {time}"
  fix: wait for a time that is allowed
  examples:
    - {holds: "{comparison.below}", at: "2026-01-07 {time.below} {zone}"}
    - {holds: "{comparison.above}", at: "2026-01-07 {time.above} {zone}"}

- kind: time-window
  about: It is between two times, both included. The window may cross midnight.
  samples:
    - No deploys between 22:00 and 06:00 Asia/Tokyo.
  restricts: true
  slots: {start: time, end: time unlike start, zone: zone}
  phrasings:
    moment: |
      <window> <in_zone>
  id: time
  holds: "time({zone.cel}).between({start.cel}, {end.cel})"
  says: "it is <<|not >>between {start} and {end} in {zone}"
  message: "it is ${time({zone.cel})} in {zone}; <<allowed|not allowed>>: {start} to {end}"
  fix: wait for a time that is allowed
  examples:
    - {holds: "true", at: "2026-01-07 {start} {zone}"}
    - {holds: "false", at: "2026-01-07 {end.above} {zone}"}

- kind: weekday-window
  about: It is between two times on one of the days named.
  samples:
    - Only deploy on weekdays between 09:00 and 17:00 Europe/London.
  restricts: true
  slots: {days: days, start: time, end: time after start, zone: zone}
  phrasings:
    moment: |
      <the_days> [,] <window> <in_zone>
      <window> ([,] [on] <the_days> <in_zone>|<in_zone> [on] <the_days>)
  id: time
  holds: "weekday({zone.cel}) {days.test} && time({zone.cel}).between({start.cel}, {end.cel})"
  says: "it is <<|not >>{days} between {start} and {end} in {zone}"
  message: "it is ${weekday({zone.cel})} ${time({zone.cel})} in {zone}; <<allowed|not allowed>>: {days}, {start} to {end}"
  fix: wait for a time that is allowed
  examples:
    - {holds: "true", at: "{days.first} {start} {zone}"}
    - {holds: "false", at: "{days.first} {end.above} {zone}"}
    - {holds: "false", at: "{days.other} {start} {zone}"}

- kind: date-range
  about: The date is in a range that includes both end days.
  samples:
    - Deploys are frozen from 2027-03-01 to 2027-03-05 UTC.
  restricts: true
  slots: {start: date, end: date after start, zone: zone}
  phrasings:
    moment: |
      [the [(holiday|change|code|release)] (freeze|period) [,]] <window> [[,] inclusive] <in_zone> [inclusive]
  id: freeze
  holds: "date({zone.cel}) >= {start.cel} && date({zone.cel}) <= {end.cel}"
  fails: "date({zone.cel}) < {start.cel} || date({zone.cel}) > {end.cel}"
  says: "the date in {zone} is <<|not >>from {start} through {end}"
  message: "it is ${date({zone.cel})} in {zone}; <<allowed|not allowed>>: {start} through {end}"
  fix: "<<run it from {start} through {end}|wait until {end.above}>>"
  examples:
    - {holds: "false", at: "{start.below} 23:59 {zone}"}
    - {holds: "true", at: "{start} 00:00 {zone}"}
    - {holds: "true", at: "{end} 23:59 {zone}"}
    - {holds: "false", at: "{end.above} 00:00 {zone}"}

- kind: date
  about: It is one of the dates named.
  samples:
    - No deploys on 2026-11-27 or 2026-11-30 in America/Chicago.
  restricts: true
  slots: {dates: set of date, zone: zone}
  phrasings:
    circumstance: |
      on {dates} <in_zone>
  id: date
  holds: "date({zone.cel}) {dates.test}"
  says: "the date in {zone} is <<|not >>{dates}"
  message: "it is ${date({zone.cel})} in {zone}; <<allowed|not allowed>>: {dates}"
  fix: "<<run it on {dates}|wait for another day>>"
  examples:
    - {holds: "true", at: "{dates.first} 12:00 {zone}"}
    - {holds: "false", at: "{dates.other} 12:00 {zone}"}

- kind: date-bound
  about: It is before or after a date.
  samples:
    - No deploys to GKE after 2027-06-30 UTC.
  restricts: true
  slots: {comparison: comparison, day: date, zone: zone}
  phrasings:
    moment: |
      <past> {day} [(on|onwards|onward)] <in_zone>
  id: date
  holds: "date({zone.cel}) {comparison.op} {day.cel}"
  fails: "date({zone.cel}) {comparison.not_op} {day.cel}"
  says: "the date in {zone} is <<|not >>{comparison.when} {day}"
  message: "it is ${date({zone.cel})} in {zone}; <<allowed|not allowed>>: {comparison.when} {day}"
  fix: the policy does not allow this on today's date
  examples:
    - {holds: "{comparison.below}", at: "{day.below} 12:00 {zone}"}
    - {holds: "{comparison.equal}", at: "{day} 12:00 {zone}"}
    - {holds: "{comparison.above}", at: "{day.above} 12:00 {zone}"}
