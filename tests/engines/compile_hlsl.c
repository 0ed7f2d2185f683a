/* A Windows program that compiles HLSL with Microsoft's two compilers, which are DLLs beside it.
 * Usage: compile_hlsl {fxc|dxc PROFILE ENTRY FILE}...
 * Prints a line for each: "ok", or "failed" and what the compiler said. A warning is a failure. */
#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <string.h>

/* MinGW has no dxcapi.h. Each of these is a COM object's table, up to the last method needed. */
typedef struct dxc_result {
    const struct {
        void *unknown[3];
        HRESULT(WINAPI *status)(struct dxc_result *, HRESULT *);
        void *code;
        HRESULT(WINAPI *messages)(struct dxc_result *, ID3DBlob **);
    } * table;
} dxc_result;

typedef struct dxc_buffer {
    const void *text;
    SIZE_T size;
    UINT encoding;
} dxc_buffer;

typedef struct dxc_compiler {
    const struct {
        void *unknown[3];
        HRESULT(WINAPI *compile)
        (struct dxc_compiler *, const dxc_buffer *, LPCWSTR *, UINT32, void *, REFIID,
         dxc_result **);
    } * table;
} dxc_compiler;

typedef HRESULT(WINAPI *dxc_creator)(REFCLSID, REFIID, dxc_compiler **);

static void *function_in(const char *library, const char *name) {
    return (void *)GetProcAddress(LoadLibraryA(library), name);
}

static HRESULT with_fxc(const char *profile, const char *entry, dxc_buffer source,
                        ID3DBlob **said) {
    const pD3DCompile compile = (pD3DCompile)function_in("d3dcompiler_47.dll", "D3DCompile");
    /* Past shader model 3, Direct3D 9's syntax has to be asked for: fxc /Gec. */
    const UINT flags = D3DCOMPILE_WARNINGS_ARE_ERRORS |
                       (profile[3] > '3' ? D3DCOMPILE_ENABLE_BACKWARDS_COMPATIBILITY : 0);
    ID3DBlob *code;
    return compile(source.text, source.size, NULL, NULL, NULL, entry, profile, flags, 0, &code,
                   said);
}

static HRESULT with_dxc(const char *profile, const char *entry, dxc_buffer source,
                        ID3DBlob **said) {
    static const GUID compiler_class = {
        0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
    static const GUID compiler_interface = {
        0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
    static const GUID result_interface = {
        0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};
    wchar_t target[64];
    wchar_t start[64];
    swprintf(target, ARRAYSIZE(target), L"-T%hs", profile);
    swprintf(start, ARRAYSIZE(start), L"-E%hs", entry);
    LPCWSTR arguments[] = {target, start, L"-WX"};
    const dxc_creator create = (dxc_creator)function_in("dxcompiler.dll", "DxcCreateInstance");
    dxc_compiler *compiler;
    dxc_result *result;
    HRESULT status = create(&compiler_class, &compiler_interface, &compiler);
    if (SUCCEEDED(status))
        status = compiler->table->compile(compiler, &source, arguments, ARRAYSIZE(arguments), NULL,
                                          &result_interface, &result);
    if (SUCCEEDED(status)) {
        result->table->status(result, &status);
        result->table->messages(result, said);
    }
    return status;
}

int main(int argc, char **argv) {
    static char text[1 << 16];
    for (char **job = argv + 1; job + 4 <= argv + argc; job += 4) {
        FILE *file = fopen(job[3], "rb");
        if (!file)
            return 1;
        const dxc_buffer source = {text, fread(text, 1, sizeof text, file), CP_UTF8};
        fclose(file);
        ID3DBlob *said = NULL;
        const HRESULT status =
            (strcmp(job[0], "fxc") == 0 ? with_fxc : with_dxc)(job[1], job[2], source, &said);
        fputs(SUCCEEDED(status) ? "ok" : "failed ", stdout);
        const char *message = said ? ID3D10Blob_GetBufferPointer(said) : "";
        for (size_t i = 0; said && i < ID3D10Blob_GetBufferSize(said) && message[i]; i++)
            putchar(message[i] == '\n' ? ' ' : message[i]);
        putchar('\n');
    }
    return 0;
}
