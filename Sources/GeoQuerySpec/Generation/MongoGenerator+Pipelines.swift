import GeoQuery

extension MongoGenerator {
  /// `{distinct: PATH, filter: …}`.
  func distinct() -> Document {
    let path = random.pick([
      "a", "b", "n", "s", "tags", "a.p", "a.0", "a.p.q", "a.0.p", "a.1.0", "stops.n", "loc.type",
    ])
    return ["distinct": .string(path), "filter": .document(random.percent(40) ? [:] : filter(depth: 1))]
  }

  /// `{pipeline: […]}`, with the stages in any order. Most that skip or limit do so in an order without ties.
  func pipeline() -> Document {
    var stages: [Value] = []
    var distanceBound: (() -> Double)?
    if random.percent(55) {
      let (options, bound) = geoNear()
      (stages, distanceBound) = ([["$geoNear": .document(options)]], bound)
    }
    for _ in 0..<random.int(stages.isEmpty ? 1...5 : 0...4) {
      switch random.below(20) {
      case 0...4:
        stages.append(["$match": .document(random.percent(30) ? indexableFilter() : filter(depth: 1))])
      case 5, 6:
        guard let distanceBound else { continue }
        stages.append(["$match": ["d": [random.pick(["$lt", "$gte"]): .double(distanceBound())]]])
      case 7: stages.append(distanceBound == nil ? sortStage() : ["$sort": ["d": random.pick([1, -1])]])
      case 8, 9: stages.append(sortStage())
      case 10...14:
        if random.percent(distanceBound == nil ? 90 : 50) { stages.append(sortStage()) }
        stages += random.some(1...2) {
          random.percent(40) ? ["$skip": Value(random.int(0...5))] : ["$limit": Value(random.int(1...14))]
        }
      case 15...18: stages.append(projectStage(hasDistance: distanceBound != nil))
      default: stages.append(["$count": random.pick(["n", "n", "total"])])
      }
    }
    if random.percent(2) { stages.insert(spoiltStage(), at: random.int(0...stages.count)) }
    return ["pipeline": .array(UnsettledStages.removed(from: stages))]
  }

  /// The options of `$geoNear`, and a maker of bounds, in the unit of its `d`, that lie on no location.
  ///
  /// If it `isPlain`, it writes over no stored field.
  func geoNear(isPlain: Bool = false) -> (options: Document, bound: () -> Double) {
    let terrain = world.terrain
    let center = terrain.origin()
    let (isFlat, isInMeters) = (random.percent(25), random.percent(60))
    func bound() -> Double {
      isFlat
        ? terrain.flatBound(from: center)
        : terrain.radius(from: center, mayTouch: false) * (isInMeters ? 6_378_100 : 1)
    }
    var options: Document = [
      "near": isFlat || !isInMeters ? center.pair : ["type": "Point", "coordinates": center.pair],
      "distanceField": random.percent(85) || isPlain ? "d" : random.pick(["far.by", "b.d", "tags"]),
      "key": isFlat ? "flat" : random.pick(["geo", "geo", "stops.at"]),
    ]
    if !isFlat && !isInMeters || random.percent(40) { options["spherical"] = .bool(!isFlat) }
    let ends = [bound(), bound()].sorted()
    if random.percent(20) { options["minDistance"] = .double(ends[0]) }
    if random.percent(50) { options["maxDistance"] = .double(ends[1]) }
    if random.percent(30) { options["query"] = .document(filter(depth: 1)) }
    if random.percent(25), !isPlain { options["includeLocs"] = random.pick(["where", "far.at", "a"]) }
    if options["key"] == "stops.at",
      world.documents.contains(where: { UnsettledStages.hasTiedStops($0, around: center) })
    {
      options["includeLocs"] = nil
    }
    let multiplier = random.percent(20) ? random.pick([0.001, 3963.2]) : nil
    options["distanceMultiplier"] = multiplier.map(Value.double)
    return (options, { bound() * (multiplier ?? 1) })
  }

  private func sortStage() -> Value {
    let paths = random.sample(0...2, of: ["n", "n", "s", "a", "b.p", "tags", "stops.n"]) + ["_id"]
    var keys = Document()
    for path in paths { keys[path] = random.pick([1, -1]) }
    return ["$sort": .document(keys)]
  }

  private func projectStage(hasDistance: Bool) -> Value {
    var fields = projection(beside: Paging(world))
    if hasDistance, random.percent(50) { fields["d"] = fields.first { _ in true }?.value ?? 1 }
    // No stage drops these, since a server gives a field that was dropped its old place again.
    if hasDistance, random.percent(20) { fields[random.pick(["m", "stops.m"])] = Self.distance }
    return ["$project": .document(fields)]
  }

  private func spoiltStage() -> Value {
    random.pick([
      ["$limit": 0], ["$skip": -1], ["$skip": 1.5], ["$sort": [:]], ["$project": [:]], ["$count": "a.b"],
      ["$project": ["a": ["$slice": 1]]], ["$match": ["geo": ["$nearSphere": [0, 0]]]],
      ["$skip": 1, "$limit": 1],
    ])
  }
}
