spec: 2
name: "Policy: patterns"
data:
  - {_id: 1, name: Mill (old), tags: [art, tea]}
  - {_id: 2, name: Café, tags: [tea]}
cases:
  - name: a MongoDB pattern
    policy: &policy {patterns: false}
    query: {mongo: {filter: {name: {$regex: "(a+)+$"}}}}
    expect: &forbidden {error: forbidden}
  - name: a pattern value
    policy: *policy
    query: {mongo: {filter: {name: {$regularExpression: {pattern: "^M.l", options: ""}}}}}
    expect: *forbidden
  - name: a pattern in a list
    policy: *policy
    query: {mongo: {filter: {tags: {$nin: [art, {$regularExpression: {pattern: "a|b", options: ""}}]}}}}
    expect: *forbidden
  - name: a pattern under $not and $elemMatch
    policy: *policy
    query: {mongo: {filter: {$or: [{tags: {$elemMatch: {$not: {$regex: "a*b"}}}}]}}}
    expect: *forbidden
  - name: Kinvey's MATCHES
    policy: *policy
    query: {kinvey: {format: "name MATCHES 'M.*'"}}
    expect: *forbidden
  - name: Kinvey's LIKE with wildcards inside the text, which backtracks like a pattern
    policy: *policy
    query: {kinvey: {format: "name LIKE '*a*a*a*b'"}}
    expect: *forbidden
  - name: Kinvey's query form
    policy: *policy
    query: {kinvey: {query: {name: {$regex: "^M.*"}}}}
    expect: *forbidden
  - name: Parse's matchesRegex
    policy: *policy
    query: {parse: {where: {name: {$regex: "^M[a-z]+"}}}}
    expect: *forbidden
  - name: a pattern that breaks out of Parse's quoting
    policy: *policy
    query: {parse: {where: {name: {$regex: '\QM\E.*\Qd\E'}}}}
    expect: *forbidden

  - name: a literal MongoDB prefix stays
    policy: *policy
    query: {mongo: {filter: {name: {$regex: '^mill \(', $options: i}}}}
    expect: {ids: [1]}
  - name: Parse's prefix, suffix and contains stay
    policy: *policy
    query:
      parse:
        where:
          $and: [{name: {$regex: '^\QMill\E'}}, {name: {$regex: '\Q(old)\E$'}}, {name: {$regex: '\Ql (\E'}}]
    expect: {ids: [1]}
  - name: Parse's containsAllStartingWith stays
    policy: *policy
    query: {parse: {where: {tags: {$all: [{$regex: '^\Qa\E'}, {$regex: '^\Qt\E'}]}}}}
    expect: {ids: [1]}
  - name: Kinvey's BEGINSWITH, ENDSWITH and CONTAINS stay
    policy: *policy
    query: {kinvey: {format: "name BEGINSWITH 'Mill' AND name ENDSWITH '(old)' AND name CONTAINS[c] 'L ('"}}
    expect: {ids: [1]}
  - name: a LIKE that is only a prefix stays
    policy: *policy
    query: {kinvey: {format: "name LIKE 'Mill*'"}}
    expect: {ids: [1]}
  - name: the pattern that stands for [cd] is not the client's
    policy: *policy
    query: {kinvey: {format: "name ==[cd] 'cafe'"}}
    expect: {ids: [2]}
  - name: patterns are allowed unless the policy says otherwise
    policy: {maxLimit: 10}
    query: {kinvey: {format: "name MATCHES 'M.*'"}}
    expect: {ids: [1]}
