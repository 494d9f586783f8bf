/// Bounds what the stages of one request hold, and how many documents they make.
final class StageMeter {
  static let maxHeldBytes = 512 << 20
  /// The most that `$lookup` or `$facet` may put into one document.
  static let maxListBytes = 64 << 20

  let budget: Budget?
  /// Stored documents are no more than the data, so a sort of them has no bound.
  let countsSortedRows: Bool
  private(set) var heldBytes = 0
  @exclusivity(unchecked) private var allowance = 10_000_000

  init(budget: Budget?, countsSortedRows: Bool = false) {
    (self.budget, self.countsSortedRows) = (budget, countsSortedRows)
  }

  deinit { release(heldBytes) }

  static func listTooLarge(_ stage: String) -> QueryError {
    QueryError(
      .limit, "\(stage) puts more than 64 MiB into one document",
      hint: "add a $limit or a $project to its pipeline")
  }

  /// Allows so many more documents to be made.
  func allow(_ count: Int) { allowance += count }

  func make(_ count: Int) throws(QueryError) {
    allowance -= count
    guard allowance < 0 else { return }
    throw QueryError(
      .limit, "$unwind and $lookup make more than 10,000,000 documents, and 1,000 for each that was read",
      hint: "select fewer with $match")
  }

  func hold(_ bytes: Int) throws(QueryError) {
    guard bytes > 0 else { return release(-bytes) }
    guard heldBytes + bytes <= Self.maxHeldBytes else {
      throw QueryError(
        .limit, "the stages hold more than 512 MiB", hint: "keep less, with $match or $project")
    }
    try budget?.memory?.grow(by: bytes)
    heldBytes += bytes
  }

  func release(_ bytes: Int) {
    guard bytes > 0 else { return }
    heldBytes -= bytes
    budget?.memory?.shrink(by: bytes)
  }
}
