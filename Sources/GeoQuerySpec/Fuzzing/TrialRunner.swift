import GeoQuery

/// Runs trials, and ignores differences where MongoDB has no single answer.
struct TrialRunner {
  /// Distances this close, in radians or flat degrees, may come in either order.
  private static let tie = 1e-10

  let reference: (any SpecTarget)?
  let index = LocalTarget(usesIndexes: true, raisesWarnings: false)
  let standing = LocalTarget.standing
  let scan = LocalTarget(usesIndexes: false, raisesWarnings: false)

  /// A backend that stores JSON may change the width of a number.
  private var comparesTypes: Bool { reference?.hasServer == true }

  /// Why a difference is no disagreement.
  enum Excuse {
    case unsupported
    /// MongoDB has two engines, and gives our answer when it runs the stages as they are written.
    case plan
  }

  func disagreement(in trial: Trial, onExcuse: (Excuse) -> Void = { _ in }) throws(QueryError) -> Trial
    .Disagreement?
  {
    let question = Question(trial.operation, query: trial.query)
    let local = scan.reply(to: question, over: trial.data).result
    for other in [index, standing] {
      let answer = other.reply(to: question, over: trial.data).result
      guard answer.refusal == local.refusal, (try? answer.get()) == (try? local.get()) else {
        return .init(
          expected: local, actual: answer, expectedBy: scan.name, actualBy: other.name, isOrdered: true)
      }
    }
    guard let reference else { return nil }
    for answer in try answers(to: question, over: trial.data, from: reference)
    where !agree(local, answer, trial) {
      guard answer.refusal != .unsupported else {
        onExcuse(.unsupported)
        return nil
      }
      if try dependsOnPlan(trial, on: reference) {
        onExcuse(.plan)
        return nil
      }
      let query = try? Query(document: trial.query)
      return .init(
        expected: answer, actual: local, expectedBy: reference.name, actualBy: "GeoQuery",
        isOrdered: query.map { $0.sort.isEmpty ? $0.near != nil : $0.hasTotalOrder }
          ?? (PipelineComparison(trial.query)?.isOrdered == true))
    }
    return nil
  }

  private func dependsOnPlan(_ trial: Trial, on reference: any SpecTarget) throws(QueryError) -> Bool {
    guard let stages = trial.query[Dialect.mongo.name]?.documentValue?["pipeline"]?.arrayValue else {
      return false
    }
    let barrier: Value = ["$_internalInhibitOptimization": [:]]
    let apart = stages.flatMap { $0.documentValue?["$geoNear"] == nil ? [barrier, $0] : [$0] }
    guard let planned = try reference.serverAnswer(toFind: ["pipeline": .array(stages)], over: trial.data),
      let plain = try reference.serverAnswer(toFind: ["pipeline": .array(apart)], over: trial.data)
    else { return false }
    let own = scan.reply(to: Question(.find, query: trial.query), over: trial.data).result
    return !agree(own, planned, trial) && agree(own, plain, trial)
  }

  /// A MongoDB query also goes to a server as it was written, or a misreading would be on both sides.
  private func answers(
    to question: Question, over data: DataSet, from reference: any SpecTarget
  ) throws(QueryError) -> [Result<Value, QueryError>] {
    guard question.operation == .find, let arguments = question.query[Dialect.mongo.name]?.documentValue,
      let verbatim = try reference.serverAnswer(toFind: arguments, over: data)
    else { return [try reference.reply(to: question, over: data).result] }
    let translation =
      Pipeline.isPipeline(question.query) ? nil : try? Query(document: question.query).document(in: .mongo)
    guard translation != question.query else { return [verbatim] }
    return [verbatim, try reference.reply(to: question, over: data).result]
  }

  private func agree(_ local: Result<Value, QueryError>, _ other: Result<Value, QueryError>, _ trial: Trial)
    -> Bool
  {
    switch (local, other) {
    case (.failure(let mine), .failure(let theirs)):
      // A server has one code for bad shapes and bad queries.
      mine.code == theirs.code || (reference?.hasServer == true && theirs.code == .invalidQuery)
    case (.success(let mine), .success(let theirs)):
      mine == theirs || !(comparesTypes && Pipeline.isPipeline(trial.query)) && mine.order(to: theirs) == 0
        || differOnlyInTiesOrRounding(mine.arrayValue, theirs.arrayValue, trial)
    case (.failure(let mine), .success):
      reference?.hasServer == true
        && (mine.code == .unsupported || mine.message.hasSuffix(Near.misplaced(under: "$or").message)
          || isLookUpByID(trial) || hasSortThatCanFail(trial))
    case (.success, .failure(let theirs)):
      reference?.hasServer == true && theirs.code == .invalidQuery && hasSortThatCanFail(trial)
    }
  }

  /// Whether a valid pipeline has a `$sort` that fails on some document, as one on parallel arrays does.
  ///
  /// A server moves and drops stages, and so decides whether that document ever reaches the sort.
  private func hasSortThatCanFail(_ trial: Trial) -> Bool {
    guard (try? Pipeline(document: trial.query)) != nil,
      let stages = trial.query[Dialect.mongo.name]?.documentValue?["pipeline"]?.arrayValue
    else { return false }
    func named(_ name: String) -> [Value] { stages.filter { $0.documentValue?[name] != nil } }
    return named("$sort").contains { sort in
      let alone: Document = [Dialect.mongo.name: ["pipeline": .array(named("$geoNear") + [sort])]]
      return scan.reply(to: Question(.find, query: alone), over: trial.data).result.refusal != nil
    }
  }

  /// A server does not sort what it fetches by `_id`, and so misses a sort that cannot be done.
  private func isLookUpByID(_ trial: Trial) -> Bool {
    guard let query = try? Query(document: trial.query), !query.sort.isEmpty else { return false }
    return Set(query.root.paths) == [.id]
  }

  /// Whether `theirs` has, at each place, a matching document that ties with the one that is there locally.
  private func differOnlyInTiesOrRounding(_ mine: [Value]?, _ theirs: [Value]?, _ trial: Trial) -> Bool {
    guard let mine, let theirs else { return false }
    if let comparison = PipelineComparison(trial.query, comparesTypes: comparesTypes) {
      return comparison.equates(mine, theirs)
    }
    guard mine.count == theirs.count, var query = try? Query(document: trial.query) else { return false }
    let tolerance = Tolerance(for: query.projection?.returnsDistance == true ? query.near : nil)
    guard !query.hasTotalOrder else { return tolerance.equates(.array(mine), .array(theirs)) }
    let skip = query.skip
    (query.skip, query.limit) = (0, nil)
    guard let all = try? scan.collection(of: trial.data).matches(query),
      let prepared = try? PreparedQuery(query)
    else { return false }
    var pool = all.map { match in
      let distance = try? trial.data.documents[match.position].withPacked {
        try prepared.distance(ifMatching: $0)
      }
      return (document: Value.document(match.document), rank: query.sort.isEmpty ? distance ?? 0 : 0)
    }
    return zip(pool.dropFirst(skip).map(\.rank), theirs).allSatisfy { rank, document in
      let place = pool.firstIndex {
        abs($0.rank - rank) <= Self.tie && tolerance.equates($0.document, document)
      }
      return place.map { pool.remove(at: $0) } != nil
    }
  }
}

extension Query {
  fileprivate var hasTotalOrder: Bool { sort.contains { $0.path == .id } }
}
