import GeoQuery

/// Pipelines that compute, join and group. Their documents come in an order without ties, until a `$group` ends it.
struct StageGenerator {
  let world: World
  private var random: SeededRandom { world.random }

  /// - Parameter near: Makes a `$geoNear` stage.
  func stages(near: () -> Value) -> [Value] {
    var stages: [Value]
    switch random.below(10) {
    case 0, 1: stages = [near()]
    case 2: stages = [["$match": ["$expr": expression(.flag)]]]
    case 3, 4: stages = []
    default: stages = [["$match": ["_id": ["$in": .array(random.some(1...3) { Value(random.int(1...12)) })]]]]
    }
    stages.append(["$sort": ["_id": 1]])
    for place in 0..<random.pick([0, 1, 1, 1, 2, 3]) { stages += stage(writing: "r\(place)") }
    return stages + (stages.count < 3 || random.percent(20) ? ending() : [])
  }

  private func expression(_ kind: ExpressionGenerator.Kind = .any, variables: [Value] = []) -> Value {
    ExpressionGenerator(values: world.values, variables: variables).expression(
      kind, depth: random.pick([1, 1, 1, 2, 2, 3]))
  }

  /// Each stage has a name of its own to write, since a server may give a field that was dropped its old place again.
  private func stage(writing name: String) -> [Value] {
    let path = name == "r0" ? random.pick([name, name, name, "x", "o.z", "items.z", "a.p", "l.z"]) : name
    switch random.below(20) {
    case 0...5:
      return [
        [
          random.pick(["$set", "$addFields"]): [path: expression(), name + "s": random.pick([1, "$t", [:]])]
        ]
      ]
    case 6...8:
      let kept = random.sample(0...2, of: ["i", "t", "k", "o.p", "items.q"]).map { ($0, 1 as Value) }
      let computed: Value = ["$ifNull": [expression(), "$absent"]]
      return [["$project": .document(Document(kept + [(path, computed)]))]]
    case 9: return [["$unset": random.pick(["t", ["o.p", "loc"], "items.q"])]]
    case 10...12:
      var options: Document = ["path": random.pick(["$l", "$items", "$a", "$a.p", "$k", "$items.p", "$r0"])]
      if random.percent(40) { options["preserveNullAndEmptyArrays"] = .bool(random.percent(80)) }
      if random.percent(40) { options["includeArrayIndex"] = .string(random.pick([name, name + ".at"])) }
      return [["$unwind": options.count == 1 ? options["path"] ?? .null : .document(options)]]
    case 13...16:
      let unwinding: Value = [
        "$unwind": ["path": .string("$" + path), "preserveNullAndEmptyArrays": .bool(random.percent(50))]
      ]
      return [["$lookup": .document(lookup(as: path))]] + (random.percent(25) ? [unwinding] : [])
    case 17:
      let root = expression(.object)
      return [random.percent(50) ? ["$replaceWith": root] : ["$replaceRoot": ["newRoot": root]]]
    case 18:
      return [
        [
          "$match": random.pick([
            ["i": ["$gte": 1]], ["r0": ["$ne": .null]], ["$expr": ["$lt": ["$i", "$x"]]],
          ])
        ]
      ]
    default: return [[random.pick(["$skip", "$limit"]): Value(random.int(1...4))]]
    }
  }

  private func lookup(as path: String) -> Document {
    var options: Document = ["from": .string(World.otherName), "as": .string(path)]
    let local = random.pick(["k", "k", "i", "l", "items.p", "o.p", "l.0", "absent"])
    // Through an index, a server gives the documents of several keys in any order.
    let foreign = random.pick(["k", "k", "refs.k", "ref.k"] + (local == "i" ? ["_id", "_id"] : []))
    let hasKeys = random.percent(55)
    if hasKeys { (options["localField"], options["foreignField"]) = (.string(local), .string(foreign)) }
    if hasKeys, random.percent(60) { return options }
    var stages: [Value] = []
    if random.percent(80) {
      options["let"] = ["own": .string("$" + local)]
      let field = Value.string("$" + foreign)
      let test = random.pick([
        ["$eq": [field, "$$own"]], ["$eq": ["$$own", field]], ["$lt": [field, "$$own"]],
        ["$in": [field, ["$$own", 2]]],
        ["$and": [["$eq": [field, "$$own"]], ["$gt": ["$i", 0]]]] as Value,
      ])
      stages.append(["$match": ["$expr": test]])
    }
    if random.percent(30) { stages.append(["$match": ["i": ["$lt": 3]]]) }
    stages.append(["$sort": ["_id": random.pick([1, -1])]])
    let last: [Value] = [
      ["$limit": 2], ["$count": "n"], ["$project": ["i": 1]],
      ["$group": ["_id": .null, "all": ["$push": "$_id"]]],
      ["$project": ["y": ["$ifNull": [expression(variables: options["let"] == nil ? [] : ["$$own"]), 0]]]],
      [
        "$lookup": ["from": .string(World.otherName), "localField": "i", "foreignField": "_id", "as": "next"]
      ],
    ]
    options["pipeline"] = .array(stages + random.sample(0...1, of: last))
    return options
  }

  private func ending() -> [Value] {
    let key = random.pick(["$k", "$i", "$a", .null, ["k": "$k"], ["k": "$k", "t": "$absent"], expression()])
    switch random.below(10) {
    case 0: return [["$sortByCount": random.pick(["$k", "$tags", ["$toLower": "$o.q"]])]]
    case 1, 2:
      let page: Value = [["$skip": 1], ["$limit": 2], ["$project": ["i": 1]]]
      return [["$facet": ["page": page, "all": [["$count": "n"]], "more": .array(stage(writing: "f"))]]]
    // A server gives the elements of a set in any order.
    case 3: return [["$group": ["_id": "$k", "set": ["$addToSet": expression()]]], ["$unwind": "$set"]]
    default:
      let outputs = ["u", "v"].map { name in
        let kind = random.pick(["$sum", "$avg", "$min", "$max", "$first", "$last", "$push", "$count"])
        let operand = kind == "$count" ? [:] : expression(kind == "$sum" || kind == "$avg" ? .number : .any)
        return (name, [kind: operand] as Value)
      }
      return [["$group": .document(Document([("_id", key)] + outputs))]]
    }
  }
}
