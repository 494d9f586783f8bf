import GeoQuery

/// A user's translator, whose translations GeoQuery runs.
final class TranslatorTarget: SpecTarget {
  private let dialect: Dialect
  private let translate: (Document) throws -> Document
  private let local = LocalTarget(usesIndexes: false, raisesWarnings: false)

  init(dialect: Dialect, translate: @escaping (Document) throws -> Document) {
    self.dialect = dialect
    self.translate = translate
  }

  var name: String { "translator" }

  func reply(to question: Question, over data: DataSet) -> Answer {
    let translation: Document
    do {
      translation = try translate(question.query)
    } catch {
      return Answer(result: .failure(QueryError(anyError: error)))
    }
    guard case .translate = question.operation else {
      return local.reply(to: Question(question.operation, query: translation), over: data)
    }
    return Answer(result: .success(translation[dialect.name] ?? .document(translation)))
  }
}
