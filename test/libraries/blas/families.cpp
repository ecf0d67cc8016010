// Every family of hipBLAS and rocBLAS, in every type and form, against plain loops.
#include <hipblas/hipblas.h>

#include "trial.h"

namespace {

using Reference = void (*)(Trial&);

hipblasHandle_t handle() {
  static hipblasHandle_t made;
  if (!made) CHECK_EQ(hipblasCreate(&made), HIPBLAS_STATUS_SUCCESS);
  return made;
}

std::string capitalised(std::string word) {
  word[0] = toupper(word[0]);
  return word;
}

// "A+" is an array with an increment or a leading dimension, "A/" one with neither, and "A=" either with a type too.
std::vector<std::string> expand(const std::string& params) {
  std::vector<std::string> list;
  for (const std::string& word : wordsOf(params + (params.find('#') == params.npos ? " #" : ""))) {
    const std::string name = word.substr(0, word.find_first_of("+/="));
    list.push_back(name);
    if (word.find('=') != word.npos) list.push_back(name + "Type");
    if (word.find('+') != word.npos) list.push_back("+:" + name);
    if (word.find_first_of("+/") != word.npos) list.push_back("@:" + name);
  }
  return list;
}

struct Function {
  std::string name;
  std::map<std::string, char> types;
  bool isEx, isRoc, isLater, isWide;

  // As in "cher,alpha=s", where the type with no name is that of the rest. A name that ends in "_ex" takes its types as
  // arguments.
  explicit Function(std::string text) {
    for (char& each : text) each = each == ',' ? ' ' : each;
    const std::vector<std::string> words = wordsOf(text);
    isEx = words[0].find("_ex") != text.npos;
    name = words[0].substr(0, words[0].find("_ex"));
    types[""] = name[0];
    for (size_t at = 1; at < words.size(); at++) types[words[at].substr(0, words[at].find('='))] = words[at].back();
  }

  std::string symbol(Form form) const {
    const char *roc[] = {"", "_batched", "_strided_batched"}, *hip[] = {"", "Batched", "StridedBatched"};
    const std::string wide = isWide ? "_64" : "";
    if (isRoc) return "rocblas_" + name + roc[form] + (isEx ? "_ex" : "") + wide;
    return "hipblas" + capitalised(name) + hip[form] + (isEx ? "Ex" : "") + (isLater ? "_v2" : "") + wide;
  }

  int codeOf(char type) const {
    const int older[] = {150, 168, 151, 152, 154, 155, 160, 162}, later[] = {2, 14, 0, 1, 4, 5, 3, 10};
    return (isLater ? later : older)[std::string("hbsdczqi").find(type)];
  }
};

struct Options {
  const char* spelling = "";
  bool isNarrow = false, divides = false;
  std::vector<Form> forms{kSingle, kBatched, kStrided};
  // Operations that complex types accept.
  std::vector<int> operations{N, T, H};
  std::map<std::string, int64_t> sizes{};
  // Enough to be cut into tiles.
  int64_t large = 70;
};

void chooseSizes(Trial& t, const Function& function, const std::vector<std::string>& params, const Options& options,
                 bool isLarge) {
  const auto choose = [&](const auto& among) { return among[t.shapes() % std::size(among)]; };
  const int64_t small[] = {1, 2, 3, 9, 13, 17};
  t.sizes = options.sizes;
  for (const std::string& name : params) {
    if (name == "m" || name == "n" || name == "nrhs") t.sizes[name] = choose(small) + (isLarge ? options.large : 0);
    if (name == "k" || name == "kl" || name == "ku") t.sizes[name] = choose(small) + (isLarge ? 60 : -1);
    if (name.find("trans") == 0) t.sizes[name] = choose(options.operations);
    if (name == "uplo") t.sizes[name] = kUpper + t.shapes() % 2;
    if (name == "diag") t.sizes[name] = kUnit - t.shapes() % 2;
    if (name == "side") t.sizes[name] = kLeft + t.shapes() % 2;
    if (name == "algo") t.sizes[name] = function.isRoc ? 0 : 160;
    const size_t end = name.find("Type");
    if (end != name.npos) t.sizes[name] = function.codeOf(t.typeOf(name.substr(0, end)));
    if (name == "computeType" && function.isLater && function.name == "gemm") {
      t.sizes[name] =
          std::map<char, int>{{'h', 0}, {'s', 2}, {'c', 2}, {'d', 7}, {'z', 7}, {'i', 9}}[t.typeOf("compute")];
    }
  }
}

// Each shape is called twice, with other addresses and values, since the second call replays the first.
void judge(const std::string& functions, const std::string& params, Reference reference, Options options = {}) {
  static uint32_t seed = getenv("SEED") ? atoi(getenv("SEED")) : 0;
  const std::vector<std::string> list = expand(params);
  for (const std::string& text : wordsOf(functions)) {
    for (const Form form : options.forms) {
      for (int round = 0; round < 16; round++) {
        Trial t;
        Function function(text);
        t.shapes.seed(seed++ / 2);
        t.values.seed(seed);
        t.types = function.types;
        function.isRoc = *options.spelling ? *options.spelling == 'r' : t.shapes() % 2;
        function.isLater = !function.isRoc && (function.isEx || isComplex(t.typeOf(""))) && t.shapes() % 2;
        function.isWide = !options.isNarrow && t.shapes() % 4 == 0;
        if (function.isWide && t.typeOf("result") == 'i') t.types["result"] = 'l';
        const bool isLarge = round == 0 && form != kBatched && !strchr("hbq", t.typeOf(""));
        t.form = form;
        t.divides = options.divides;
        t.batch = form == kSingle || isLarge ? 1 : t.shapes() % 2 ? 2 : 5;
        t.isDeviceMode = t.shapes() % 2 || (function.name.substr(1) == "rotm" && form != kSingle);
        chooseSizes(t, function, list, options, isLarge);
        for (const char* name : {"alpha", "beta"}) {
          const int kind = isLarge ? 2 : t.shapes() % 6;
          const double special[] = {round % 2 ? -0.0 : 0.0, 1};
          (*name == 'a' ? t.alpha : t.beta) = kind < 2 ? Number(special[kind]) : t.random(t.typeOf(name)) - 4.0;
        }
        for (t.repeat = 0; t.repeat < t.batch; t.repeat++) {
          if (std::count(list.begin(), list.end(), "alpha")) t.give("alpha", t.alpha);
          if (std::count(list.begin(), list.end(), "beta")) t.give("beta", t.beta);
          reference(t);
        }
        CHECK_EQ(hipblasSetPointerMode(handle(), hipblasPointerMode_t(t.isDeviceMode)), HIPBLAS_STATUS_SUCCESS);
        t.call(function.symbol(form), handle(), list);
      }
    }
  }
}

std::string each(const std::string& letters, const std::string& name, const std::string& real = "") {
  std::string functions;
  for (const char letter : letters) {
    functions += letter + name;
    for (const std::string& param : wordsOf(real)) functions += "," + param + (strchr("sc", letter) ? "=s" : "=d");
    functions += " ";
  }
  return functions;
}

// The types of `names`, in order, for each of `combinations`.
std::string ex(const std::string& name, const std::string& names, const std::string& combinations) {
  std::string functions;
  for (const std::string& letters : wordsOf(combinations)) {
    functions += name + "_ex";
    size_t at = 0;
    for (std::string group : wordsOf(names)) {
      for (char& each : group) each = each == '&' ? ' ' : each;
      for (const std::string& param : wordsOf(group)) functions += "," + param.substr(param == "*") + "=" + letters[at];
      at++;
    }
    functions += " ";
  }
  return functions;
}

const Options kVectors{.large = 70000}, kPositive{.sizes = {{"positive", 1}}, .large = 70000};
const Options kMatrixVector{.large = 260};

double sizeOf(Number x) { return std::abs(x.real()) + std::abs(x.imag()); }

}  // namespace

CASE(scaling_adding_and_copying) {
  const Reference scal = [](Trial& t) { t.expect("x", t.alpha * t.vector("x", t["n"])); };
  judge(each("sdcz", "scal") + "csscal,alpha=s zdscal,alpha=d", "n alpha x+", scal, kPositive);
  judge(ex("scal", "alpha * execution", "sbs bbs hhh hhs shs sss ddd ccc zzz scc dzz"), "n alpha= x=+ # executionType",
        scal, kPositive);
  const Reference axpy = [](Trial& t) {
    t.expect("y", t.scaled(t.alpha, t.vector("x", t["n"]), "x") + t.vector("y", t["n"]));
  };
  judge(each("sdczh", "axpy"), "n alpha x+ y+", axpy, kVectors);
  judge(ex("axpy", "alpha * execution", "bbs sbs hhh hhs shs sss ddd ccc zzz"), "n alpha= x=+ y=+ # executionType",
        axpy);
  judge(
      each("sdcz", "copy"), "n x+ y+", [](Trial& t) { t.vector("y", t["n"]), t.expect("y", t.vector("x", t["n"])); },
      kVectors);
  judge(
      each("sdcz", "swap"), "n x+ y+",
      [](Trial& t) {
        const Dense x = t.vector("x", t["n"]), y = t.vector("y", t["n"]);
        t.expect("x", y), t.expect("y", x);
      },
      kVectors);
}

template <int kOperation>
void dot(Trial& t) {
  t.expectResult("result", (op(kOperation, t.vector("x", t["n"])) * t.vector("y", t["n"]))(0));
}

template <char kKind>
void measure(Trial& t) {
  const Dense x = t.vector("x", t["n"]);
  double sum = 0, squares = 0;
  int64_t largest = 0, smallest = 0;
  for (int64_t i = 0; i < x.rows; i++) {
    sum += sizeOf(x(i)), squares += norm(x(i));
    if (sizeOf(x(i)) > sizeOf(x(largest))) largest = i;
    if (sizeOf(x(i)) < sizeOf(x(smallest))) smallest = i;
  }
  t.expectResult("result", kKind == '1' ? sum : kKind == '2' ? sqrt(squares) : (kKind == '>' ? largest : smallest) + 1);
}

CASE(sums_and_searches) {
  const char *two = "n x+ y+ # result", *twoEx = "n x=+ y=+ # result= executionType", *one = "n x+ # result";
  judge("sdot ddot hdot bfdot cdotu zdotu", two, dot<T>, kVectors);
  judge("cdotc zdotc", two, dot<H>, kVectors);
  judge(ex("dot", "* result execution", "hhh hhs bbs sss sdd ddd ccc zzz"), twoEx, dot<T>, kVectors);
  judge(ex("dotc", "* result execution", "hhs sss ccc zzz"), twoEx, dot<H>);
  judge("sasum dasum scasum,=c,result=s dzasum,=z,result=d", one, measure<'1'>, kPositive);
  judge("snrm2 dnrm2 scnrm2,=c,result=s dznrm2,=z,result=d", one, measure<'2'>, kPositive);
  judge(ex("nrm2", "* result execution", "bbs hhs sss ddd css zdd"), "n x=+ # result= executionType", measure<'2'>,
        kPositive);
  for (const std::string type : {"s", "d", "c", "z"}) {
    judge("i" + type + "amax,result=i,=" + type, one, measure<'>'>, kPositive);
    judge("i" + type + "amin,result=i,=" + type, one, measure<'<'>, kPositive);
  }
}

void rotate(Trial& t, Number h11, Number h12, Number h21, Number h22) {
  const Dense x = t.vector("x", t["n"]), y = t.vector("y", t["n"]);
  t.expect("x", h11 * x + h12 * y), t.expect("y", h21 * x + h22 * y);
}

CASE(rotations) {
  const Reference rot = [](Trial& t) {
    const Number s = isComplex(t.typeOf("s")) ? Number(2, -1) : 2;
    t.give("c", 3), t.give("s", s);
    rotate(t, 3, s, -conj(s), 3);
  };
  judge(each("sdcz", "rot", "c") + "csrot,c=s,s=s zdrot,c=d,s=d", "n x+ y+ c s", rot, kVectors);
  judge(ex("rot", "* c&s&cs execution", "bbs hhs sss ddd ccc csc zzz zdz"), "n x=+ y=+ c s csType # executionType",
        rot);
  judge("srotm drotm", "n x+ y+ param/", [](Trial& t) {
    Dense h = t.vector("param", 5);
    const int flag = int(t.values() % 4) - 2;
    h(0) = flag;
    t.give("param", h), t.keepOnHost("param");
    if (flag == -2) return rotate(t, 1, 0, 0, 1);
    rotate(t, flag == 0 ? 1 : h(1), flag > 0 ? 1 : h(3), flag > 0 ? -1 : h(2), flag == 0 ? 1 : h(4));
  });
}

// Gives each name its value, and expects another.
void change(Trial& t, const char* names, std::vector<Number> before, std::vector<Number> after) {
  size_t at = 0;
  for (const std::string& name : wordsOf(names)) {
    t.give(name, before[at], true);
    t.expect(name, after[at++] * identity(1));
  }
}

CASE(making_rotations) {
  const Options options{.sizes = {{"allListed", 1}}};
  judge(
      "srotg drotg", "a/ b/ c/ s/",
      [](Trial& t) {
        const std::vector<Number> known[][2] = {{{3, 4, 9, 9}, {5, 1 / .6, .6, .8}},
                                                {{-4, 3, 9, 9}, {-5, -.6, .8, -.6}},
                                                {{0, 0, 9, 9}, {0, 0, 1, 0}},
                                                {{0, -2, 9, 9}, {-2, 1, 0, 1}}};
        const auto& [before, after] = known[t.values() % 4];
        change(t, "a b c s", before, after);
      },
      options);
  judge(
      each("cz", "rotg", "c"), "a/ b/ c/ s/",
      [](Trial& t) {
        const Number i(0, 1);
        if (t.values() % 2) return change(t, "a b c s", {0, 2. + i, 9, 9}, {2. + i, 2. + i, 0, 1});
        change(t, "a b c s", {3. * i, 4, 9, 9}, {5. * i, 4, .6, .8 * i});
      },
      options);
  judge(
      "srotmg drotmg", "d1/ d2/ x1/ y1/ param/",
      [](Trial& t) {
        const double tiny = 0x1p-30, step = 4096;
        const std::vector<Number> known[][3] = {{{2, 1, 2, 1}, {16. / 9, 8. / 9, 2.25, 1}, {0, 9, -.5, .25, 9}},
                                                {{1, 2, 1, 2}, {16. / 9, 8. / 9, 2.25, 2}, {1, .25, 9, 9, .5}},
                                                {{1, 2, 3, 0}, {1, 2, 3, 0}, {-2, 9, 9, 9, 9}},
                                                {{-1, 2, 3, 4}, {0, 0, 0, 4}, {-1, 0, 0, 0, 0}},
                                                {{1, tiny, 1, 0x1p14},
                                                 {.8, tiny * step * step * .8, 1.25, 0x1p14},
                                                 {-1, 1, -0x1p14 / step, 0x1p-16, 1 / step}}};
        const auto& [before, after, param] = known[t.values() % 5];
        change(t, "d1 d2 x1 y1", before, after);
        t.vector("param", 5), t.keepOnHost("param");
        t.give("param", tabulated(5, 1, [](int64_t, int64_t) { return 9; }));
        t.expect("param", tabulated(5, 1, [&](int64_t i, int64_t) { return param[i]; }));
      },
      options);
}

void multiplyVector(Trial& t, const Dense& a) {
  t.expect("y", t.scaled(t.alpha, a * t.vector("x", a.columns), "A x") + t.scaled(t.beta, t.vector("y", a.rows), "y"));
}

template <char kLayout, char kSymmetry>
void symv(Trial& t) {
  multiplyVector(t, t.triangle("A", kLayout, kSymmetry, t["n"]));
}

CASE(matrices_times_vectors) {
  const Reference gemv = [](Trial& t) { multiplyVector(t, op(t["trans"], t.matrix("A", t["m"], t["n"]))); };
  const char* params = "trans m n alpha A+ x+ beta y+";
  judge(each("sdcz", "gemv"), params, gemv, kMatrixVector);
  const std::string floats = ",alpha=s,beta=s ";
  judge("hshgemv" + floats + "hssgemv,y=s" + floats + "tstgemv,=b" + floats + "tssgemv,=b,y=s" + floats, params, gemv,
        {.spelling = "roc", .forms = {kBatched, kStrided}});
  judge(each("sdcz", "gbmv"), "trans m n kl ku alpha A+ x+ beta y+", [](Trial& t) {
    multiplyVector(t, op(t["trans"], t.array("A", {'b', 'n', t["m"], t["n"], t["kl"], t["ku"]})));
  });
  judge(each("sdcz", "symv"), "uplo n alpha A+ x+ beta y+", symv<'g', 's'>, {.large = 520});
  judge(each("cz", "hemv"), "uplo n alpha A+ x+ beta y+", symv<'g', 'h'>, {.large = 520});
  judge(each("sd", "sbmv"), "uplo n k alpha A+ x+ beta y+", symv<'b', 's'>);
  judge(each("cz", "hbmv"), "uplo n k alpha A+ x+ beta y+", symv<'b', 'h'>);
  judge(each("sd", "spmv"), "uplo n alpha A/ x+ beta y+", symv<'p', 's'>);
  judge(each("cz", "hpmv"), "uplo n alpha A/ x+ beta y+", symv<'p', 'h'>);
}

template <char kLayout>
void trmv(Trial& t) {
  const Dense a = op(t["trans"], t.triangle("A", kLayout, 't', t["n"])), x = t.vector("x", t["n"]);
  t.expect("x", t.divides ? solved(a, x) : a * x);
}

CASE(triangles_and_vectors) {
  for (const std::string end : {"mv", "sv"}) {
    judge(each("sdcz", "tr" + end), "uplo trans diag n A+ x+", trmv<'g'>, {.divides = end == "sv"});
    judge(each("sdcz", "tb" + end), "uplo trans diag n k A+ x+", trmv<'b'>, {.divides = end == "sv"});
    judge(each("sdcz", "tp" + end), "uplo trans diag n A/ x+", trmv<'p'>, {.divides = end == "sv"});
  }
}

template <int kOperation>
void ger(Trial& t) {
  const Dense product = t.vector("x", t["m"]) * op(kOperation, t.vector("y", t["n"]));
  t.expect("A", t.scaled(t.alpha, product, "x y") + t.matrix("A", t["m"], t["n"]));
}

template <char kLayout, char kSymmetry, int kRank>
void syr(Trial& t) {
  const int turn = kSymmetry == 'h' ? H : T;
  const Dense term =
      t.scaled(t.alpha, t.vector("x", t["n"]) * op(turn, t.vector(kRank == 2 ? "y" : "x", t["n"])), "x y");
  t.expect("A", (kRank == 2 ? term + op(turn, term) : term) + t.triangle("A", kLayout, kSymmetry, t["n"]));
}

CASE(updates_by_vectors) {
  judge("sger dger cgeru zgeru", "m n alpha x+ y+ A+", ger<T>, {.large = 260});
  judge("cgerc zgerc", "m n alpha x+ y+ A+", ger<H>);
  judge(each("sdcz", "syr"), "uplo n alpha x+ A+", syr<'g', 's', 1>);
  judge(each("sdcz", "spr"), "uplo n alpha x+ A/", syr<'p', 's', 1>);
  judge(each("cz", "her", "alpha"), "uplo n alpha x+ A+", syr<'g', 'h', 1>);
  judge(each("cz", "hpr", "alpha"), "uplo n alpha x+ A/", syr<'p', 'h', 1>);
  judge(each("sdcz", "syr2"), "uplo n alpha x+ y+ A+", syr<'g', 's', 2>);
  judge(each("sd", "spr2"), "uplo n alpha x+ y+ A/", syr<'p', 's', 2>);
  judge(each("cz", "her2"), "uplo n alpha x+ y+ A+", syr<'g', 'h', 2>);
  judge(each("cz", "hpr2"), "uplo n alpha x+ y+ A/", syr<'p', 'h', 2>);
}

Dense sumOf(Trial& t, const Dense& product, const Dense& c) {
  return t.scaled(t.alpha, product, "A B") + t.scaled(t.beta, c, "C");
}

Dense productOf(Trial& t, int64_t m) {
  return t.matrix("A", m, t["k"], t["transA"]) * t.matrix("B", t["k"], t["n"], t["transB"]);
}

CASE(general_products) {
  const Reference gemm = [](Trial& t) {
    if (t.has("DType")) t.matrix("D", t["m"], t["n"]);
    t.expect(t.has("DType") ? "D" : "C", sumOf(t, productOf(t, t["m"]), t.matrix("C", t["m"], t["n"])));
  };
  judge(each("sdczh", "gemm"), "transA transB m n k alpha A+ B+ beta C+", gemm);
  const std::string functions = ex("gemm", "* C&D alpha&beta&compute", "hhh hhs hss bbs bss sss ddd ccc zzz qii");
  const std::string params = "transA transB m n k alpha A=+ B=+ beta C=+ ";
  judge(functions, params + "# computeType algo", gemm, {.spelling = "hip"});
  judge(functions, params + "D=+ # computeType algo solution flags", gemm, {.spelling = "roc"});
  judge(each("sdcz", "gemmt"), "uplo transA transB n k alpha A+ B+ beta C+",
        [](Trial& t) { t.expect("C", sumOf(t, productOf(t, t["n"]), t.triangle("C", 'g', 't', t["n"]))); },
        {.spelling = "roc", .large = 100});
}

int64_t orderOf(Trial& t) { return t["side"] == kLeft ? t["m"] : t["n"]; }
Dense onSide(Trial& t, const Dense& square, const Dense& b) { return t["side"] == kLeft ? square * b : b * square; }

template <char kSymmetry>
void symm(Trial& t) {
  const Dense product = onSide(t, t.triangle("A", 'g', kSymmetry, orderOf(t)), t.matrix("B", t["m"], t["n"]));
  t.expect("C", sumOf(t, product, t.matrix("C", t["m"], t["n"])));
}

template <char kSymmetry, char kKind>
void syrk(Trial& t) {
  const int turn = kSymmetry == 'h' ? H : T;
  const Dense a = t.matrix("A", t["n"], t["k"], t["trans"]),
              b = kKind == '1' ? a : t.matrix("B", t["n"], t["k"], t["trans"]);
  const Dense term = t.alpha * (a * op(turn, b)), c = t.triangle("C", 'g', kSymmetry, t["n"]);
  t.expect("C", (kKind == '2' ? term + op(turn, term) : term) + t.scaled(t.beta, c, "C"));
}

CASE(symmetric_products) {
  judge(each("sdcz", "symm"), "side uplo m n alpha A+ B+ beta C+", symm<'s'>);
  judge(each("cz", "hemm"), "side uplo m n alpha A+ B+ beta C+", symm<'h'>);
  const char *one = "uplo trans n k alpha A+ beta C+", *two = "uplo trans n k alpha A+ B+ beta C+";
  const Options symmetric{.operations = {N, T}, .large = 100}, hermitian{.operations = {N, H}};
  judge(each("sdcz", "syrk"), one, syrk<'s', '1'>, symmetric);
  judge(each("sdcz", "syrkx"), two, syrk<'s', 'x'>, symmetric);
  judge(each("sdcz", "syr2k"), two, syrk<'s', '2'>, symmetric);
  judge(each("cz", "herk", "alpha beta"), one, syrk<'h', '1'>, hermitian);
  judge(each("cz", "herkx", "beta"), two, syrk<'h', 'x'>, hermitian);
  judge(each("cz", "her2k", "beta"), two, syrk<'h', '2'>, hermitian);
}

CASE(triangles_and_matrices) {
  judge(each("sdcz", "trmm"), "side uplo transA diag m n alpha A+ B+ C+", [](Trial& t) {
    const Dense a = op(t["transA"], t.triangle("A", 'g', 't', orderOf(t)));
    t.matrix("C", t["m"], t["n"]);
    t.expect("C", t.scaled(t.alpha, onSide(t, a, t.matrix("B", t["m"], t["n"])), "A B"));
  });
  const Reference trsm = [](Trial& t) {
    const Dense inverse = solved(op(t["transA"], t.triangle("A", 'g', 't', orderOf(t))), identity(orderOf(t)));
    t.expect("B", t.scaled(t.alpha, onSide(t, inverse, t.matrix("B", t["m"], t["n"])), "A B"));
  };
  const std::string params = "side uplo transA diag m n alpha A+ B+";
  judge(each("sdcz", "trsm"), params, trsm, {.divides = true});
  judge(ex("trsm", "*&compute", "s d c z"), params + " # none none computeType", trsm,
        {.isNarrow = true, .divides = true, .forms = {kSingle, kBatched}});
  judge(each("sdcz", "trtri"), "uplo diag n A+ C+",
        [](Trial& t) {
          t.matrix("C", t["n"], t["n"]);
          t.expect("C", solved(t.triangle("A", 'g', 't', t["n"]), identity(t["n"])));
        },
        {.isNarrow = true, .divides = true});
}

CASE(sums_and_diagonals) {
  judge(each("sdcz", "geam"), "transA transB m n alpha A+ beta B+ C+", [](Trial& t) {
    const Dense a = t.matrix("A", t["m"], t["n"], t["transA"]), b = t.matrix("B", t["m"], t["n"], t["transB"]);
    t.matrix("C", t["m"], t["n"]);
    t.expect("C", t.scaled(t.alpha, a, "A") + t.scaled(t.beta, b, "B"));
  });
  judge(each("sdcz", "dgmm"), "side m n A+ x+ C+", [](Trial& t) {
    t.matrix("C", t["m"], t["n"]);
    t.expect("C", onSide(t, diagonal(t.vector("x", orderOf(t))), t.matrix("A", t["m"], t["n"])));
  });
}

// Makes A the factors of a matrix whose large diagonal the pivots have shuffled, and gives that matrix.
Dense factored(Trial& t) {
  const int64_t n = t["n"];
  const Dense factors = t.matrix("A", n, n);
  Dense a = tabulated(n, n, [&](int64_t i, int64_t j) { return i == j  ? 1
                                                               : i > j ? factors(i, j)
                                                                       : 0; }) *
            tabulated(n, n, [&](int64_t i, int64_t j) { return i <= j ? factors(i, j) : 0; });
  if (t.has("ipiv")) return a;
  Dense pivots = t.vector("ipiv", n);
  for (int64_t i = n - 1; i >= 0; i--) {
    const int64_t other = i + t.values() % (n - i);
    pivots(i) = other + 1;
    for (int64_t j = 0; j < n; j++) std::swap(a(i, j), a(other, j));
  }
  t.give("ipiv", pivots);
  return a;
}

Dense inverseOf(const Dense& a) { return solved(op(H, a) * a, op(H, a)); }

CASE(factors_solutions_and_inverses) {
  const auto functions = [](const std::string& name) { return each("sdcz", name + ",ipiv=i,info=i"); };
  Options options{.spelling = "hip", .isNarrow = true, .divides = true, .large = 30};
  judge(
      functions("getrs"), "trans n nrhs A+ ipiv/ B+ badArgument",
      [](Trial& t) { t.expect("B", inverseOf(op(t["trans"], factored(t))) * t.matrix("B", t["n"], t["nrhs"])); },
      options);
  for (const bool pivots : {true, false}) {
    if (!pivots) options.sizes["ipiv"] = 0;
    options.forms = {kBatched};
    judge(
        functions("getri"), "n A+ ipiv C+ info",
        [](Trial& t) {
          t.matrix("C", t["n"], t["n"]);
          t.expect("C", inverseOf(factored(t))), t.expectResult("info", 0);
        },
        options);
    options.forms = {kSingle, kBatched, kStrided};
    judge(
        functions("getrf"), "n A+ ipiv/ info",
        [](Trial& t) {
          const Dense factors = t.matrix("A", t["n"], t["n"]);
          t.give("A", factored(t)), t.expect("A", factors), t.expectResult("info", 0);
          if (!t.has("ipiv")) t.expectInstead("ipiv");
        },
        options);
  }
}
