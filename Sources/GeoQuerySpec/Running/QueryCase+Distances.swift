import GeoQuery

extension QueryCase {
  /// The target's answer for one kind of result.
  func answer(for kind: ResultKind, from target: any SpecTarget) throws(QueryError) -> Answer {
    kind == .distances
      ? try distances(from: target) : try target.reply(to: question(kind.operation), over: data)
  }

  /// Only MongoDB's dialect can ask for distances, so the target gets the query in that.
  private func distances(from target: any SpecTarget) throws(QueryError) -> Answer {
    let translation = LocalTarget(usesIndexes: false, raisesWarnings: false).reply(
      to: question(.translate(.mongo)), over: data)
    guard case .success(.document(var arguments)) = translation.result else { return translation }
    guard let pipeline = try? Pipeline(document: [Dialect.mongo.name: .document(arguments)]),
      let near = pipeline.source.near,
      case .spherical = near.measure
    else {
      return Answer(
        result: .failure(QueryError(.invalidQuery, "only a near on the sphere has distances in metres")))
    }
    let field = pipeline.nearOutput?.distanceField.text ?? "_distance"
    if arguments["pipeline"] == nil {
      arguments["projection"] = .document([field: ["$meta": "geoNearDistance"]])
    }
    // Beside a pair, MongoDB gives radians.
    let earth: Distance.Unit = query[Dialect.mongo.name] == nil ? .meters : .mongoMeters
    let scale = (near.spelling == .pair ? earth.perRadian : 1) / (pipeline.nearOutput?.multiplier ?? 1)
    let answer = try target.reply(
      to: Question(.find, query: [Dialect.mongo.name: .document(arguments)], collection: collection),
      over: data)
    let distances = answer.result.map { documents in
      Value.array(
        (documents.arrayValue ?? []).map { document in
          document.value(at: field)?.doubleValue.map { .double(($0 * scale * 1000).rounded() / 1000) }
            ?? .null
        })
    }
    return Answer(result: distances, isFromServer: answer.isFromServer)
  }
}
