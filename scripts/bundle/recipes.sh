# shellcheck shell=bash disable=SC2154
# How each library of sources.txt is built: with no more than Flipbook calls.

# In a game

build_zlib() {
  licence zlib LICENSE
  from_files z -DHAVE_UNISTD_H ./*.c
  headers . zlib.h zconf.h
  module zlib 1.3.1 -lz
}

build_deflate() {
  licence libdeflate COPYING
  from_files deflate -I. lib/*.c lib/x86/*.c
  headers . libdeflate.h
  module libdeflate 1.14 -ldeflate
}

build_png() {
  licence libpng LICENSE
  cp scripts/pnglibconf.h.prebuilt pnglibconf.h
  rm pngtest.c
  from_files png -DPNG_INTEL_SSE png*.c intel/*.c
  headers . png.h pngconf.h pnglibconf.h
  module libpng 1.6.48 "-lpng -lz"
}

build_jpeg() {
  licence "libjpeg-turbo. This software is based in part on the work of the Independent JPEG Group." \
    LICENSE.md README.ijg
  with_cmake -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON
}

build_lcms() {
  licence "Little CMS" COPYING
  from_files lcms2 "-Os -Iinclude" src/*.c
  headers . include/*.h
  module lcms2 2.14 -llcms2
}

build_fmt() {
  licence "{fmt}" LICENSE.rst
  # Without this it links all of <locale>, half a megabyte, for a format that we never use.
  CXXFLAGS+=" -Os -DFMT_STATIC_THOUSANDS_SEPARATOR=44"
  with_cmake -DFMT_DOC=OFF -DFMT_TEST=OFF
}

build_freetype() {
  licence "FreeType. Portions of this software are copyright © 2022 The FreeType Project
(www.freetype.org). All rights reserved." docs/FTL.TXT
  CFLAGS+=" -Os"
  # HarfBuzz shapes only TrueType and OpenType.
  sed -i -E '/(t1|t1cid|pfr|t42|winfnt|pcf|bdf)_driver|sdf_renderer/d' include/freetype/config/ftmodule.h
  with_cmake -DFT_REQUIRE_{ZLIB,PNG}=ON -DFT_DISABLE_{BZIP2,BROTLI,HARFBUZZ}=ON
}

build_harfbuzz() {
  licence HarfBuzz COPYING
  from_files harfbuzz "-Os -fno-exceptions -fno-rtti -fno-threadsafe-statics" src/harfbuzz.cc
  headers harfbuzz src/hb*.h
  module harfbuzz 6.0.0 -lharfbuzz "-I$prefix/include/harfbuzz"
}

# Only bidi, and without the order that we never ask for, which takes all of Unicode's properties.
build_icu() {
  licence ICU LICENSE
  cd source/common || return
  sed -i 's/if(pBiDi->reorderingMode==UBIDI_REORDER_RUNS_ONLY)/if(0)/' ubidi.cpp
  from_files icuuc "-Os -I. -DU_COMMON_IMPLEMENTATION -DU_STATIC_IMPLEMENTATION" \
    ubidi{,ln,_props}.cpp {ustring,uinvchar,udataswp,utrie2,cmemory,cstring,utf_impl}.cpp
  headers unicode unicode/*.h
  module icu-uc 72.1 -licuuc -DU_STATIC_IMPLEMENTATION
}

build_unibreak() {
  licence libunibreak LICENCE
  from_files unibreak "" src/{linebreak,linebreakdata,linebreakdef,unibreakbase,unibreakdef}.c \
    src/{eastasianwidthdef,emojidef}.c
  headers . src/{linebreak,linebreakdef,unibreakbase,unibreakdef}.h
  module libunibreak 6.1 -lunibreak
}

build_ogg() {
  licence libogg COPYING
  with_cmake -DINSTALL_DOCS=OFF
}

build_vorbis() {
  licence libvorbis COPYING
  with_cmake
}

build_opus() {
  licence Opus COPYING
  with_configure --host="$host" --disable-{shared,doc,extra-programs,stack-protector,hardening} \
    CPPFLAGS="-DOPUS_EXPORT= -D_FORTIFY_SOURCE=0"
}

build_flac() {
  licence libFLAC COPYING.Xiph
  with_cmake -DBUILD_{CXXLIBS,PROGRAMS,EXAMPLES,DOCS}=OFF -DINSTALL_MANPAGES=OFF \
    -DWITH_{OGG,STACK_PROTECTOR,FORTIFY_SOURCE}=OFF
  module flac 1.4.2 -lFLAC -DFLAC__NO_DLL
}

build_miniaudio() {
  licence miniaudio LICENSE
  headers . miniaudio.h
}

# In sceneimport and sceneplay

build_isal() {
  licence ISA-L LICENSE
  local system=()
  for_windows && system=(arch=mingw)
  # It saves registers of 16 bytes at steps of 8, and so spoils those that Windows has it keep.
  sed -i -E 's/(xmm_save_mem_offset \+ [0-9])\*8/\1*16/' igzip/encode_df_0[46].asm
  make -f Makefile.unx lib "${system[@]}" CC="$CC -fPIC" AR="$AR" AS=nasm units="crc igzip" \
    DEBUG= DEBUG_nasm=
  install -m 644 bin/isa-l.a "$prefix/lib/libisal.a"
  headers isa-l include/{crc,crc64,igzip_lib,types}.h
  module libisal 2.30.0 -lisal
}

build_zimg() {
  licence zimg COPYING
  autoreconf --install
  with_configure --host="$host" --disable-shared
  module zimg 3.0.4 -lzimg
}

build_bzip2() {
  licence bzip2 LICENSE
  from_files bz2 "" {blocksort,huffman,crctable,randtable,compress,decompress,bzlib}.c
  headers . bzlib.h
}

build_xz() {
  licence liblzma COPYING
  ./configure --prefix="$prefix" --host="$host" --disable-{shared,nls,threads,maintainer-mode}
  make -C src/liblzma install
  module liblzma 5.4.1 -llzma -DLZMA_API_STATIC
}

build_zstd() {
  licence Zstandard LICENSE
  from_files zstd "-DZSTD_DISABLE_ASM -DZSTD_NO_INLINE" lib/{common,compress,decompress}/*.c
  headers . lib/zstd{,_errors}.h
  module libzstd 1.5.7 -lzstd
}

build_lerc() {
  licence LERC LICENSE NOTICE
  from_files Lerc "-DLERC_STATIC -Isrc/LercLib/include" src/LercLib/{,Lerc1Decode/}*.cpp
  headers . src/LercLib/include/*.h
}

build_jbig() {
  licence JBIG-KIT COPYING
  from_files jbig "" libjbig/jbig{,_ar}.c
  headers . libjbig/jbig{,_ar}.h
}

build_webp() {
  licence libwebp COPYING PATENTS
  with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
}

build_tiff() {
  licence LibTIFF LICENSE.md
  CFLAGS+=" -DLERC_STATIC -DLZMA_API_STATIC"
  with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF \
    -DCMAKE_REQUIRE_FIND_PACKAGE_{ZLIB,Deflate,JPEG,JBIG,LERC,liblzma,ZSTD,WebP}=ON
  module libtiff-4 4.7.0 "-ltiff -lLerc -ljbig -lwebp -lsharpyuv -lzstd -llzma -ljpeg -ldeflate -lz"
}

build_imath() {
  licence Imath LICENSE.md
  with_cmake
}

build_openexr() {
  licence OpenEXR LICENSE.md
  # Only the C++ library is used.
  sed -i -E '/add_subdirectory *\( *OpenEXR(Core|Util) *\)/d' src/lib/CMakeLists.txt
  with_cmake -DOPENEXR_{BUILD_TOOLS,INSTALL_TOOLS,INSTALL_EXAMPLES}=OFF
}

build_dav1d() {
  licence dav1d COPYING
  with_meson -Denable_{tools,tests}=false
}

build_avif() {
  licence libavif LICENSE
  with_cmake -DAVIF_CODEC_DAV1D=SYSTEM -DAVIF_LIBYUV=OFF
  module libavif 1.2.1 "-lavif -ldav1d"
}

build_pugixml() {
  licence pugixml LICENSE.md
  from_files pugixml "" src/pugixml.cpp
  headers . src/*.hpp
  module pugixml 1.13 -lpugixml
}

build_gumbo() {
  licence Gumbo doc/COPYING
  from_files gumbo "" src/*.c
  headers . src/{gumbo,tag_enum}.h
  module gumbo 0.13.0 -lgumbo
}

# From 3.4 on it loads the display's libraries at run time, so sceneplay starts without them.
build_glfw() {
  licence GLFW LICENSE.md
  local x11=(-DGLFW_BUILD_WAYLAND=OFF -DX11_X11_LIB=X11)
  with_cmake -DGLFW_BUILD_{EXAMPLES,TESTS,DOCS}=OFF "${x11[@]}"
}

build_imgui() {
  licence "Dear ImGui" LICENSE.txt
  from_files imgui "-I. -I$prefix/include/freetype2" imgui{,_draw,_tables,_widgets,_demo}.cpp \
    backends/imgui_impl_opengl3.cpp misc/{cpp,freetype}/*.cpp
  headers imgui ./*.h misc/{cpp,freetype}/*.h
  headers imgui/backends backends/imgui_impl_opengl3.h
  module imgui 1.86 "-limgui $(for_windows && echo -limm32 || echo -ldl)" "-I$prefix/include/imgui"
}

build_vpx() {
  licence libvpx LICENSE PATENTS
  CROSS=$binutils LD=$CC with_configure --target="x86_64-$(for_windows && echo win64 || echo linux)-gcc" \
    --as=nasm --enable-{pic,vp9-highbitdepth} \
    --disable-{examples,tools,docs,unit-tests,vp8-encoder,webm-io,libyuv}
}

build_x264() {
  licence x264 COPYING
  ./configure --prefix="$prefix" --host="$host" --cross-prefix="$binutils" --bit-depth=8 \
    --enable-{static,pic} --disable-{cli,opencl}
  make install-lib-static
}

# Every decoder and demuxer, and of the rest only what baking and export name.
build_ffmpeg() {
  licence FFmpeg LICENSE.md COPYING.GPLv2
  with_configure --enable-cross-compile --cross-prefix="$binutils" --arch=x86_64 \
    --target-os="$(for_windows && echo mingw32 || echo linux)" --cc="$CC" --cxx="$CXX" \
    --pkg-config=pkg-config --pkg-config-flags=--static --optflags=-O2 --enable-{gpl,pic} \
    --disable-{autodetect,programs,doc,debug,network,avdevice,postproc,hwaccels} \
    --disable-{encoders,muxers,filters,protocols} --enable-protocol=file \
    --enable-{zlib,bzlib,lzma,libdav1d,libvpx,libx264,libopus} --extra-cflags=-DLZMA_API_STATIC \
    --enable-encoder=flac,aac,gif,libx264,libvpx_vp9,libopus --enable-muxer=flac,mp4,webm,gif \
    --enable-filter=bwdif,scale,format,null,split,palettegen,paletteuse
}

build_csv() {
  licence libcsv COPYING.LESSER
  from_files csv -I. libcsv.c
  headers . csv.h
}

build_gettextpo() {
  licence "libgettextpo, of GNU gettext" COPYING
  cd gettext-tools || return
  CFLAGS+=" -Os"
  ./configure --prefix="$prefix" --host="$host" --with-included-{libunistring,libxml} \
    --disable-{shared,nls,threads,java,csharp,c++,openmp,acl,dependency-tracking} \
    --without-{emacs,git} --no-recursion
  # It takes files only by name, and Windows' fopen reads a name in the machine's code page.
  if for_windows; then
    sed -i 's/fp = fopen (/extern FILE *fopen_utf8 (const char *, const char *); fp = fopen_utf8 (/' \
      libgettextpo/gettext-po.c src/write-catalog.c
    cat >fopen_utf8.c <<-'END'
	#include <stdio.h>
	#include <windows.h>
	FILE* fopen_utf8(const char* name, const char* mode) {
	  wchar_t wide[32768];
	  if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, 32768)) return NULL;
	  return _wfopen(wide, *mode == 'w' ? L"wb" : L"rb");
	}
	END
  fi
  make -C libgettextpo
  install -m 644 libgettextpo/.libs/libgettextpo.a "$prefix/lib/"
  headers . libgettextpo/gettext-po.h
  if for_windows; then add_files gettextpo "" fopen_utf8.c; fi
}

# In the tests

build_stb() {
  for part in image image_write truetype; do
    printf '#define STB_%s_IMPLEMENTATION\n#include "stb_%s.h"\n' "${part^^}" $part >$part.c
  done
  from_files stb "" image.c image_write.c truetype.c
  headers stb stb_*.h
  module stb 0.0 -lstb "-I$prefix/include/stb"
}

build_sdl() {
  CFLAGS+=" -O1"
  with_cmake -DSDL_{SHARED,TEST,HIDAPI}=OFF
}
