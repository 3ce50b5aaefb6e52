# shellcheck shell=bash disable=SC2154
# The words that recipes are written in. Each works in the unpacked source, and installs a static
# library in $prefix.

set_build_environment() {
  export CC="${CMAKE_C_COMPILER_LAUNCHER:+$CMAKE_C_COMPILER_LAUNCHER }$cc"
  export CXX="${CMAKE_CXX_COMPILER_LAUNCHER:+$CMAKE_CXX_COMPILER_LAUNCHER }$cxx"
  export AR=${binutils}ar RANLIB=${binutils}ranlib
  export CFLAGS="-O2 -DNDEBUG -fvisibility=hidden -ffunction-sections -fdata-sections"
  if [[ $target == web ]]; then
    CFLAGS+=" -msimd128 -mbulk-memory -mnontrapping-fptoint -fwasm-exceptions"
  else
    CFLAGS+=" -fPIC"
  fi
  CFLAGS+=" -I$prefix/include -ffile-prefix-map=$cache/="
  export CXXFLAGS=$CFLAGS LDFLAGS=-L$prefix/lib
  export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH=""
  MAKEFLAGS=-j$(nproc) && export MAKEFLAGS
}

for_windows() { [[ $target == windows ]]; }

# licence TITLE FILE... keeps the library's terms for the bundle's credits.
licence() {
  { printf '%s\n\n' "$1" && cat "${@:2}"; } >"$licences"
}

with_cmake() {
  env -u CC -u CXX cmake -S . -B .build -G Ninja --toolchain "$toolchain" --install-prefix "$prefix" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE= -DCMAKE_INSTALL_LIBDIR:PATH=lib \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
  cmake --build .build --parallel "$(nproc)" --target install
}

with_meson() {
  cat >.cross <<-END
	[binaries]
	c = ['${CC// /"', '"}']
	ar = '$AR'
	strip = '${binutils}strip'
	windres = '${binutils}windres'
	[host_machine]
	system = '$target'
	cpu_family = 'x86_64'
	cpu = 'x86_64'
	endian = 'little'
	END
  env -u CC -u CXX meson setup .build --cross-file .cross --prefix "$prefix" --libdir lib \
    --default-library static --buildtype release "$@"
  meson install -C .build
}

with_configure() {
  ./configure --prefix="$prefix" "$@"
  make
  make install
}

# from_files NAME FLAGS FILE... is for a library that needs no configuring. It makes libNAME.a.
from_files() {
  rm -f "$prefix/lib/lib$1.a"
  add_files "$@"
}

# add_files NAME FLAGS FILE... puts more in it, compiled with other flags.
add_files() {
  local compiler="$CC $CFLAGS"
  [[ $3 == *.c ]] || compiler="$CXX $CXXFLAGS"
  mkdir .objects
  printf '%s\n' "${@:3}" |
    xargs -P "$(nproc)" -I {} sh -c "$compiler $2 -c {} -o .objects/\$(echo {} | tr ./ _).o"
  $AR rcs "$prefix/lib/lib$1.a" .objects/*.o
  rm -r .objects
}

# headers FOLDER FILE... installs them in include/FOLDER.
headers() {
  install -p -m 644 -D -t "$prefix/include/$1" "${@:2}"
}

# module NAME VERSION LIBS [CFLAGS] makes it known to pkg-config.
module() {
  printf '%s\n' "Name: $1" "Description: $1" "Version: $2" "Libs: -L$prefix/lib $3" \
    "Cflags: -I$prefix/include ${4:-}" >"$prefix/lib/pkgconfig/$1.pc"
}
