import Foundation
import GeoQuery
import Testing

@testable import GeoQuerySpec

/// The specs catch each wrong backend as the table in docs/conformance.md says.
@Suite struct WrongBackendTests {
  private static let dialects = ["mongo", "kinvey", "parse", "kinvey-rest", "parse-rest"]
  private static let cases = Result { try SpecFile.load([SpecFile.projectFolder]).flatMap(\.cases) }

  private func failures(of fault: WrongBackend.Fault) throws -> [SpecCase] {
    let target = BackendTarget { WrongBackend(documents: $0, fault: fault) }
    return try Self.cases.get().filter { specCase in
      guard case .query(var query) = specCase.form else {
        return !specCase.run(on: [target]).failures.isEmpty
      }
      var results = specCase
      query.expectation = Expectation(results: query.expectation.results)
      results.form = .query(query)
      return !results.run(on: [target]).failures.isEmpty
    }
  }

  private func dialect(of specCase: SpecCase) -> String? {
    switch specCase.form {
    case .query(let query): query.query.keys.first(where: Self.dialects.contains)
    case .request(let exchange): exchange.request.path.hasPrefix("/appdata") ? "kinvey-rest" : "parse-rest"
    }
  }

  @Test func `without a fault, the backend passes`() throws {
    let failed = try failures(of: .init()).map(\.description)
    #expect(failed == [])
  }

  @Test(arguments: WrongBackend.Fault.all.keys.sorted())
  func `a wrong backend fails in each dialect that can show its fault`(name: String) throws {
    let page = try String(contentsOfFile: SpecFile.projectFolder + "/../docs/conformance.md", encoding: .utf8)
    let row = try #require(page.split(separator: "\n").first { $0.hasPrefix("| \(name) |") })
    let cells = row.split(separator: "|").map { $0.trimmingCharacters(in: .whitespaces) }
    let (catchers, blind) = (
      cells[1].components(separatedBy: "; "), cells[2].matches(of: /`(.*?)`/).map { String($0.1) }
    )
    let failures = try failures(of: #require(WrongBackend.Fault.all[name]))
    #expect(Set(failures.compactMap(dialect)) == Set(Self.dialects).subtracting(blind))
    let named = failures.filter { $0.path.contains("/edges/") && catchers.contains($0.name) }
    #expect(Set(named.compactMap(dialect)) == Set(Self.dialects).subtracting(blind))
    #expect(Set(named.map(\.name)) == Set(catchers))
  }
}
