import GeoQuery

/// Compares the index, the plain scan, a standing query and a reference on generated queries.
package struct Fuzzer {
  /// Loading a server takes as long as dozens of queries.
  private static let queriesPerDataSet = 400

  package let seed: UInt64
  package private(set) var queryCount = 0
  /// How many queries matched some of the documents, but not all.
  package private(set) var selectiveCount = 0
  package private(set) var refusedCount = 0
  /// How many queries the reference does not support.
  package private(set) var skippedCount = 0
  /// How many pipelines MongoDB answers in two ways, one of them ours.
  private var planCount = 0
  private(set) var findings: [Finding] = []
  private let judge: TrialRunner

  /// - Parameters:
  ///   - seed: The same seed gives the same data and queries.
  ///   - reference: What to compare with. Without one, only the two local paths are compared.
  package init(seed: UInt64, reference: (any SpecTarget)?) {
    self.seed = seed
    judge = TrialRunner(reference: reference)
  }

  package var disagreementCount: Int { findings.count }
  package var agreedCount: Int { queryCount - skippedCount - disagreementCount }

  /// Runs `count` queries, or stops at `maxDisagreements`.
  ///
  /// - Throws: `backend` if the reference breaks down.
  package mutating func run(
    count: Int, dialects: [Dialect] = Dialect.allCases, maxDisagreements: Int = 1,
    progress: (Int) -> Void = { _ in }
  ) throws(QueryError) {
    var generator = QueryGenerator(seed: seed)
    var nextChange = queryCount
    while queryCount < count, findings.count < maxDisagreements {
      try Interruption.check()
      if queryCount == nextChange {
        generator = QueryGenerator(seed: seed ^ UInt64(queryCount) << 32)
        generator.data = try judge.reference?.fitted(generator.data) ?? generator.data
        // The data changes sooner at first, so that a short run still visits many places.
        nextChange += min(Self.queriesPerDataSet, 20 + queryCount / 20)
        progress(queryCount)
      }
      queryCount += 1
      // A pipeline's count is the number of its results, so finding them tests that too.
      let query =
        switch dialects.contains(.mongo) ? queryCount % 6 : 0 {
        case 1: generator.nextPipeline()
        case 3, 5: generator.nextComputation()
        default: generator.nextQuery(in: dialects)
        }
      try run(Trial(data: generator.data, query: query, operation: queryCount % 10 == 0 ? .count : .find))
    }
  }

  private mutating func run(_ trial: Trial) throws(QueryError) {
    let source = (try? Query(document: trial.query)) ?? (try? Pipeline(document: trial.query).source)
    if let source, let matched = try? judge.scan.collection(of: trial.data).count(source) {
      if matched > 0, matched < trial.data.documents.count { selectiveCount += 1 }
    } else {
      refusedCount += 1
    }
    do {
      let judge = judge
      let found = try judge.disagreement(in: trial) {
        if $0 == .plan { planCount += 1 } else { skippedCount += 1 }
      }
      guard let disagreement = found else { return }
      let shrunk = try Shrinker(trial, disagreement, judge: judge)
      findings.append(
        Finding(
          name: "seed \(seed), query \(queryCount)", trial: shrunk.trial, disagreement: shrunk.disagreement))
    } catch {
      throw error.at("seed \(seed), query \(queryCount)")
    }
  }

  /// The disagreements as a spec file, with the reference's answers as the expectations. Empty if none.
  package var spec: String {
    findings.isEmpty
      ? ""
      : "spec: 2\nname: Found by spec fuzz with seed \(seed)\ncases:\n"
        + findings.map(\.yaml).joined(separator: "\n")
  }

  package var summary: String {
    let sides = (["index", "scan", "standing query"] + [judge.reference?.name].compactMap(\.self)).joined(
      separator: ", ")
    let share = queryCount == 0 ? 0 : selectiveCount * 100 / queryCount
    return
      "\(queryCount) queries, \(findings.count) disagreement\(findings.count == 1 ? "" : "s") (seed \(seed); \(sides)); "
      + "\(share)% matched some documents but not all, \(refusedCount) were invalid"
      + (planCount > 0 ? ", \(planCount) depend on MongoDB's plan" : "")
      + (skippedCount > 0 ? ", \(skippedCount) were skipped as unsupported" : "")
  }
}
