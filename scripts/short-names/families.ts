// Types are structural, so one object can be seen through several declarations: a literal, an interface, a class. Those
// that may describe the same object make a family, and a property must have one name throughout it.
import ts from "typescript";

export function isOwn(node: ts.Node): boolean {
  return !node.getSourceFile().isDeclarationFile;
}

function isOpaque(type: ts.Type): boolean {
  return (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) !== 0;
}

function isBorrowed({ declarations }: ts.Symbol): boolean {
  return declarations !== undefined && !declarations.some(isOwn);
}

function isInternal(property: ts.Symbol): boolean {
  return property.getJsDocTags().some(({ name }) => name === "internal");
}

export class Families {
  private readonly checker: ts.TypeChecker;
  private readonly heads = new Map<ts.Node, ts.Node>();
  private readonly related = new Map<ts.Type, Set<ts.Type>>();
  private readonly exposed = new Set<ts.Type>();
  /** Names that code outside the build can see, each with a member of the family in which it can. */
  readonly fixed: [member: ts.Node, name: string][] = [];

  constructor(checker: ts.TypeChecker) {
    this.checker = checker;
  }

  /** The member that stands for a whole family. */
  headOf(member: ts.Node): ts.Node {
    const next = this.heads.get(member);
    return next ? this.headOf(next) : member;
  }

  /** The properties that a value of some type may have. */
  propertiesOf(type: ts.Type): ts.Symbol[] {
    return this.objectsIn(type).flatMap((object) => object.getProperties());
  }

  /** Makes one family of whatever declares these properties, and returns a member of it. */
  join(properties: Pick<ts.Symbol, "declarations">[]): ts.Node | undefined {
    const [first, ...rest] = properties
      .flatMap(({ declarations = [] }) => declarations.filter((node) => isOwn(node) && !ts.isVariableDeclaration(node)))
      .map(({ parent }) => this.headOf(parent));
    for (const head of rest) if (head !== first) this.heads.set(head, first);
    return first;
  }

  /** Keeps a name as it is in the family of these properties. */
  fix(properties: ts.Symbol[], name: string): void {
    const member = this.join(properties);
    if (member) this.fixed.push([member, name]);
  }

  /** Keeps every name that can be reached from a value of this type. */
  expose(type: ts.Type): void {
    const { checker } = this;
    for (const object of this.objectsIn(type)) {
      if (this.exposed.has(object)) continue;
      this.exposed.add(object);
      const own = object.getProperties().filter((property) => !isBorrowed(property) && !isInternal(property));
      for (const property of own) this.fix([property], property.name);
      const signatures = [...object.getCallSignatures(), ...object.getConstructSignatures()];
      const reached = this.contentsOf(object) ?? [
        ...[...own, ...signatures.flatMap(({ parameters }) => parameters)].map((part) => checker.getTypeOfSymbol(part)),
        ...signatures.map((signature) => signature.getReturnType()),
        ...checker.getIndexInfosOfType(object).map((index) => index.type),
      ];
      for (const part of reached) this.expose(part);
    }
  }

  /** Takes note that a value of one type is seen as the other. Where either is unknown, anything may be done with it. */
  relate(one: ts.Type, other: ts.Type | undefined): void {
    // The type of a destructuring pattern has only `any` in it, and tells nothing.
    if (!other || one === other || other.pattern) return;
    const known = this.related.get(one) ?? new Set();
    if (known.has(other)) return;
    this.related.set(one, known.add(other));
    if (isOpaque(one)) this.expose(other);
    if (isOpaque(other)) this.expose(one);
    for (const from of this.objectsIn(one)) for (const to of this.objectsIn(other)) this.relateObjects(from, to);
  }

  private relateObjects(from: ts.Type, to: ts.Type): void {
    const { checker } = this;
    const [given, taken] = [this.contentsOf(from), this.contentsOf(to)];
    if (given && taken) {
      const isMixed = checker.isTupleType(from) !== checker.isTupleType(to);
      for (let at = 0; at < Math.max(given.length, taken.length); at++) {
        const item = given[isMixed && !checker.isTupleType(from) ? 0 : at];
        if (item) this.relate(item, taken[isMixed && !checker.isTupleType(to) ? 0 : at]);
      }
      return;
    }
    // A library's object may have more than its type declares.
    if (from.isClassOrInterface() && isBorrowed(from.symbol))
      for (const property of to.getProperties()) this.fix([property], property.name);
    const all = [...from.getProperties(), ...to.getProperties()];
    if (this.join(all)) {
      this.relateProperties(from, to, all);
      this.relateProperties(to, from, all);
    }
    const [[call], [expected]] = [from.getCallSignatures(), to.getCallSignatures()];
    if (!call || !expected) return;
    if (!isOpaque(expected.getReturnType())) this.relate(call.getReturnType(), expected.getReturnType());
    for (const [at, parameter] of call.parameters.slice(0, expected.parameters.length).entries()) {
      this.relate(checker.getTypeOfSymbol(parameter), checker.getTypeOfSymbol(expected.parameters[at]));
    }
  }

  private relateProperties(one: ts.Type, other: ts.Type, all: ts.Symbol[]): void {
    for (const property of one.getProperties()) {
      const twin = other.getProperty(property.name);
      const isDeclaredHere = property.declarations?.some(isOwn);
      if (!isDeclaredHere || (!twin && other.getStringIndexType())) this.fix(all, property.name);
      const seenAs = twin ? this.checker.getTypeOfSymbol(twin) : other.getStringIndexType();
      if (isDeclaredHere || !property.declarations) this.relate(this.checker.getTypeOfSymbol(property), seenAs);
    }
  }

  private objectsIn(type: ts.Type): ts.Type[] {
    if (type.isUnion()) return type.types.flatMap((member) => this.objectsIn(member));
    if (type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) return [type];
    const constraint = type.flags & ts.TypeFlags.Instantiable && this.checker.getBaseConstraintOfType(type);
    return constraint && constraint !== type ? this.objectsIn(constraint) : [];
  }

  /** The types in a tuple or in a generic of a library, such as an array, a map or a generator. */
  private contentsOf(type: ts.Type): readonly ts.Type[] | undefined {
    const isGeneric = (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
    const isForeign = this.checker.isTupleType(type) || (isGeneric && !type.symbol?.declarations?.some(isOwn));
    return isForeign ? this.checker.getTypeArguments(type as ts.TypeReference) : undefined;
  }
}
