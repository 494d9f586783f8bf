/// Passes the results of a pipeline's source through its stages, one at a time.
///
/// Only stages that must see every row, such as `$sort` and `$group`, hold them all. So a `$limit` before those stops
/// the source early.
struct PipelineRun {
  /// Calls its closure with each result of a pipeline on the collection of that name.
  typealias Fetch = (String, Pipeline, (Document) throws -> Void) throws -> Void

  /// What the stages of one request share, those inside others too.
  struct Context {
    let meter: StageMeter
    let fetch: Fetch
    /// Given a `$match` filter, returns a callback for each document and whether it passed.
    var watcher: ((FilterNode) -> (Document, Bool) -> Void)?
    /// Set if the results need their locations. It is `.some(nil)` where no field is known to hold those.
    var locationField: FieldPath??

    var budget: Budget? { meter.budget }

    /// For stages that run many times, or on a part of the documents.
    var unwatched: Context { Context(meter: meter, fetch: fetch) }
  }

  private var steps: [Step] = []
  private var lastLimit = -1
  private let budget: Budget?

  /// `near` is what `$geoNear` measures from.
  init(_ stages: ArraySlice<Pipeline.Stage>, near: Near? = nil, in context: Context) throws {
    budget = context.budget
    var isStored = true
    for (index, stage) in zip(stages.indices, stages) {
      let step = try Step.running(stage, before: stages[(index + 1)...].first, near: near, in: context)
      step.name = stage.name
      steps.append(step)
      if case .limit = stage { lastLimit = steps.count - 1 }
      isStored = isStored && !stage.replacesDocuments
      if let field = context.locationField, isStored ? stage.changes(field) : stage.makesData {
        steps.append(.locating(by: field))
      }
    }
  }

  /// Whether no further result of the source could get through.
  var isFull: Bool { isFull(from: 0) }

  /// Takes one result of the source.
  func add(_ row: consuming Step.Row, _ body: (Match) throws -> Void) throws {
    try pass(row, from: 0, to: body)
  }

  /// Emits the rows that were held back, once the source has ended.
  func finish(_ body: (Match) throws -> Void) throws {
    for (index, step) in steps.enumerated() {
      try step.finish()
      while !isFull(from: index + 1), let row = try step.next?() { try pass(row, from: index + 1, to: body) }
      // Its closures hold what it held back.
      (step.take, step.next, step.finish) = ({ _ in false }, nil, {})
    }
  }

  /// The results for these documents.
  func results(for documents: some Sequence<Document>) throws -> [Document] {
    var (results, size) = ([Document](), 0)
    func keep(_ match: Match) throws {
      size += match.document.withPacked(\.size)
      guard size <= StageMeter.maxListBytes else { throw StageMeter.listTooLarge("$lookup") }
      results.append(match.document)
    }
    for document in documents where !isFull { try add(Step.Row(document), keep) }
    try finish(keep)
    return results
  }

  private func isFull(from first: Int) -> Bool {
    first <= lastLimit && steps[first...].contains { $0.isFull?() == true }
  }

  /// A loop, since a thousand stages may each have further rows to give.
  private func pass(_ first: consuming Step.Row, from start: Int, to body: (Match) throws -> Void) throws {
    var row = consume first
    var (index, unfinished) = (start, [Int]())
    while true {
      try budget?.check()
      var passes = true
      while passes, index < steps.count {
        let step = steps[index]
        do { passes = try step.take(&row) } catch let error as QueryError {
          throw step.placing(error, at: row.document)
        }
        if step.multiplies { unfinished.append(index) }
        index += 1
      }
      if passes { try body(row.match) }
      while true {
        guard let last = unfinished.last else { return }
        index = last + 1
        if !isFull(from: index), let next = try steps[last].next?() {
          row = next
          break
        }
        unfinished.removeLast()
      }
    }
  }
}

extension Match {
  /// A result that is no stored document.
  init(_ document: Document) { self.init(document: document, distance: nil, position: 0) }
}
