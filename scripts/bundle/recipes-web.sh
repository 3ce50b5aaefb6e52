# shellcheck shell=bash disable=SC2154
# What takes the place of a recipe in recipes.sh for the web, where each visitor fetches every byte.

build_jpeg() {
  licence "libjpeg-turbo. This software is based in part on the work of the Independent JPEG Group." \
    LICENSE.md README.ijg
  with_cmake -DENABLE_SHARED=OFF -DWITH_{TURBOJPEG,SIMD}=OFF
}

build_lcms() {
  licence "Little CMS" COPYING
  from_files lcms2 "-Oz -Iinclude -DCMS_NO_PTHREADS" src/*.c
  headers . include/*.h
  module lcms2 2.14 -llcms2
}

build_fmt() {
  licence "{fmt}" LICENSE.rst
  CXXFLAGS+=" -Oz -DFMT_STATIC_THOUSANDS_SEPARATOR=44"
  with_cmake -DFMT_DOC=OFF -DFMT_TEST=OFF -DFMT_OS=OFF
}

# We take outlines unhinted and by number, from the TrueType and OpenType that HarfBuzz shapes.
build_freetype() {
  licence "FreeType. Portions of this software are copyright © 2022 The FreeType Project
(www.freetype.org). All rights reserved." docs/FTL.TXT
  local config=include/freetype/config
  sed -i -E '/tt_driver|cff_driver|psaux_module|psnames_module|sfnt_module|smooth_renderer/!d' \
    $config/ftmodule.h
  sed -i -E '/^#define FT_CONFIG_OPTION_(USE_LZW|USE_ZLIB|ADOBE_GLYPH_LIST|MAC_FONTS|INCREMENTAL)/d' \
    $config/ftoption.h
  local flags="-Iinclude -DFT2_BUILD_LIBRARY -DFT_CONFIG_OPTION_USE_PNG"
  flags+=" -DFT_CONFIG_OPTION_DISABLE_STREAM_SUPPORT"
  $CC $CFLAGS $flags -c src/smooth/smooth.c -o smooth.o # the one that must be quick
  from_files freetype "-Oz $flags" src/base/ft{base,bitmap,debug,init,mm,system}.c \
    src/{cff/cff,psaux/psaux,psnames/psnames,sfnt/sfnt,truetype/truetype}.c
  $AR rs "$prefix/lib/libfreetype.a" smooth.o
  cp -r include/. "$prefix/include/freetype2"
  module freetype2 24.3.18 "-lfreetype -lpng -lz" "-I$prefix/include/freetype2"
}

# All of shaping, with variations. It leaves out drawing, names, files and the like.
build_harfbuzz() {
  licence HarfBuzz COPYING
  local unused=(ATEXIT BUFFER_{MESSAGE,SERIALIZE,VERIFY} DRAW GETENV HINTING MATH META MMAP MT NAME
    LAYOUT_{COLLECT_GLYPHS,UNUSED} OPEN OT_FONT_GLYPH_NAMES SETLOCALE)
  from_files harfbuzz "-Oz -fno-exceptions -fno-rtti -fno-threadsafe-statics ${unused[*]/#/-DHB_NO_}" \
    src/harfbuzz.cc
  headers harfbuzz src/hb*.h
  module harfbuzz 6.0.0 -lharfbuzz "-I$prefix/include/harfbuzz"
}

# Its configure script takes minutes under Emscripten.
build_opus() {
  licence Opus COPYING
  from_files opus "-Os -DOPUS_BUILD -DOPUS_EXPORT= -DVAR_ARRAYS -DHAVE_LRINTF -Iinclude -Icelt -Isilk" \
    src/opus{,_decoder,_multistream,_multistream_decoder}.c \
    celt/{bands,celt,celt_decoder,celt_lpc,cwrs,entcode,entdec,entenc,kiss_fft,laplace,mathops}.c \
    celt/{mdct,modes,pitch,quant_bands,rate,vq}.c \
    silk/{CNG,LPC_analysis_filter,LPC_fit,LPC_inv_pred_gain,NLSF2A,NLSF_decode,NLSF_stabilize}.c \
    silk/{NLSF_unpack,PLC,bwexpander*,code_signs,dec*,gain_quant,init_decoder,lin2log,log2lin}.c \
    silk/{pitch_est_tables,resampler*,shell_coder,sort,stereo_MS_to_LR,stereo_decode_pred}.c \
    silk/{sum_sqr_shift,table*}.c
  headers opus include/*.h
  module opus 1.3.1 -lopus "-I$prefix/include/opus"
}

build_vorbis() {
  licence libvorbis COPYING
  from_files vorbis "-Os -Iinclude" \
    lib/{bitrate,block,codebook,envelope,floor0,floor1,info,lpc,lsp,mapping0,mdct,psy,registry}.c \
    lib/{res0,sharedbook,smallft,synthesis,window}.c
  headers vorbis include/vorbis/codec.h
  module vorbis 1.3.7 "-lvorbis -logg"
}

build_flac() {
  licence libFLAC COPYING.Xiph
  printf '#define %s\n' 'PACKAGE_VERSION "1.4.2"' 'FLAC__HAS_OGG 0' HAVE_{LROUND,STDINT_H,FSEEKO} >config.h
  from_files FLAC "-Os -I. -Iinclude -Isrc/libFLAC/include -DHAVE_CONFIG_H" \
    src/libFLAC/{bitmath,bitreader,cpu,crc,fixed,format,lpc,md5,memory,stream_decoder}.c
  headers FLAC include/FLAC/*.h
  module flac 1.4.2 -lFLAC -DFLAC__NO_DLL
}
