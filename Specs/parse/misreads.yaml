spec: 2
name: Parse queries that are easy to misread
cases:
  - name: an operator beside a Pointer still holds
    data:
      - {_id: 1, _p_cook: Cook$c1}
      - {_id: 2, _p_cook: Cook$c2}
    query: {parse: {where: {cook: {__type: Pointer, className: Cook, objectId: c1, $nin: [{__type: Pointer, className: Cook, objectId: c1}]}}, schema: {cook: {type: Pointer, targetClass: Cook}}}}
    expect: {ids: []}
  - name: an operator beside a Date still holds
    data:
      - {_id: 1, at: {$date: '2023-05-02T00:00:00Z'}}
      - {_id: 2, at: {$date: '2023-05-09T00:00:00Z'}}
    query: {parse: {where: {at: {__type: Date, iso: '2023-05-02T00:00:00.000Z', $gt: {__type: Date, iso: '2023-05-05T00:00:00.000Z'}}}}}
    expect: {ids: []}
  - name: an operator beside a GeoPoint still holds
    data:
      - {_id: 1, g: [11, 41]}
    query: {parse: {where: {g: {__type: GeoPoint, latitude: 41, longitude: 11, $exists: false}}}}
    expect: {ids: []}
  - name: a query on another class beside a Pointer is not dropped
    data:
      - {_id: 1, _p_cook: Cook$c1}
      - {_id: 2, _p_cook: Cook$c2}
    query: {parse: {where: {cook: {__type: Pointer, className: Cook, objectId: c1, $dontSelect: {key: cook, query: {className: Ban, where: {}}}}}}}
    expect: {error: unsupported}
  - name: excluding a field of a pointed-to object does not remove the pointer
    data:
      - {_id: 1, _p_cook: Cook$c1}
      - {_id: 2, _p_cook: Cook$c2}
    query: {parse: {excludeKeys: cook.wage, schema: {cook: {type: Pointer, targetClass: Cook}}}}
    expect: {error: unsupported}
  - name: selecting a field of a pointed-to object is an include
    data:
      - {_id: 1, _p_cook: Cook$c1}
      - {_id: 2, _p_cook: Cook$c2}
    query: {parse: {keys: cook.name, schema: {cook: {type: Pointer, targetClass: Cook}}}}
    expect: {error: unsupported}
  - name: an operator beside a typed value holds under $or too
    data:
      - {_id: 1, at: {$date: '2023-05-02T00:00:00Z'}}
      - {_id: 2, n: 1}
    query: {parse: {where: {$or: [{at: {$exists: false, __type: Date, iso: '2023-05-02T00:00:00.000Z'}}, {n: 1}]}}}
    expect: {ids: [2]}
  - name: a typed value and an operator that agree
    data:
      - {_id: 1, _p_cook: Cook$c1}
      - {_id: 2, _p_cook: Cook$c2}
    query: {parse: {where: {cook: {__type: Pointer, className: Cook, objectId: c1, $exists: true}}}}
    expect: {ids: [1]}
  - name: the option u changes nothing
    data:
      - {_id: 1, name: Éclair}
    query: {parse: {where: {name: {$regex: ^é, $options: iu}}}}
    expect: {ids: [1]}
