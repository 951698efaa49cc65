// Each type has padding, where -DGROWN adds a member that moves nothing.
#ifdef GROWN
#define MORE char more;
#else
#define MORE
#endif

typedef struct { union { int i; float f; }; char c; MORE } UnionFirst;
typedef struct { struct { int i; char c; MORE }; int after; } StructFirst;
typedef struct { union { struct { char a, b; }; short s; }; MORE int after; } Between;
typedef struct { int i; struct { char c; MORE }; } Spills;
typedef struct { struct { int i; char c; MORE } inner; float2 after; } Nested;
typedef struct { struct { int i; char c; MORE } rows[2][3]; int after; } Rows;
typedef union { long whole; struct { int i; char c; MORE }; } InUnion;
typedef struct { int i; union { long whole; struct { short s; MORE }; }; char c[8]; } Deep;
typedef struct { int i; char c; MORE int open[0]; } Open;
typedef struct { union { int i; float f; }; struct { char c; } inner[2]; } Steady;

#define TAKES(Type) kernel void take_##Type(global Type *value) {}
TAKES(UnionFirst)
TAKES(StructFirst)
TAKES(Between)
TAKES(Spills)
TAKES(Nested)
TAKES(Rows)
TAKES(InUnion)
TAKES(Deep)
TAKES(Open)
TAKES(Steady)
