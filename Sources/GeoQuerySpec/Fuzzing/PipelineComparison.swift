import GeoQuery

/// Compares two answers to a pipeline as far as the pipeline decides them: a server breaks ties in any way.
struct PipelineComparison {
  private enum Order { case none, byDistance, total }
  /// What can still be compared once a skip or a limit may have split a tie.
  private enum Certainty { case documents, size, nothing }

  private var order = Order.none
  private var certainty = Certainty.documents
  private var tolerance: Tolerance
  private let distanceField: String?

  /// Returns `nil` unless `query` holds a valid pipeline, or `distinct`.
  init?(_ query: Document, comparesTypes: Bool = false) {
    guard Pipeline.isPipeline(query), let pipeline = try? Pipeline(document: query) else { return nil }
    // The stages as written, since what the reader makes of them is under test.
    let stages = query[Dialect.mongo.name]?.documentValue?["pipeline"]?.arrayValue?.compactMap(
      \.documentValue)
    let options = stages?.lazy.compactMap { $0["$geoNear"]?.documentValue }.first
    tolerance = Tolerance(
      for: pipeline.source.near, multiplier: options?["distanceMultiplier"]?.doubleValue ?? 1)
    tolerance.comparesTypes = comparesTypes && stages != nil
    distanceField = options?["distanceField"]?.stringValue
    if stages == nil { order = .total }
    var hasID = true
    for (name, body) in (stages ?? []).joined() {
      let keys = body.documentValue?.keys ?? []
      switch name {
      case "$geoNear": order = .byDistance
      case "$sort" where keys.first == distanceField:
        order = certainty == .documents || order == .byDistance ? .byDistance : .none
      case "$sort":
        // Distances that differ only by rounding sort either way.
        let readsDistance = keys.contains { $0.prefix { $0 != "." } == distanceField?.prefix { $0 != "." } }
        order = hasID && keys.contains("_id") && !readsDistance && certainty == .documents ? .total : .none
      case "$skip", "$limit": if order != .total, certainty == .documents { certainty = .size }
      case "$match": if certainty != .documents { certainty = .nothing }
      case "$project": hasID = hasID && [nil, 1].contains(body.documentValue?["_id"])
      case "$count": (order, certainty) = (.total, certainty == .nothing ? .nothing : .documents)
      case "$group", "$sortByCount": (order, tolerance.allowsRounding) = (.none, true)
      default: break
      }
    }
  }

  var isOrdered: Bool { order == .total }

  func equates(_ mine: [Value], _ theirs: [Value]) -> Bool {
    guard certainty != .nothing else { return true }
    guard order != .total else { return tolerance.equates(.array(mine), .array(theirs)) }
    guard mine.count == theirs.count, certainty == .size || tolerance.equatesInAnyOrder(mine, theirs) else {
      return false
    }
    return order != .byDistance || tolerance.equates(distances(in: mine), distances(in: theirs))
  }

  private func distances(in documents: [Value]) -> Value {
    .array(documents.map { document in distanceField.flatMap { document.documentValue?[$0] } ?? .null })
  }
}
