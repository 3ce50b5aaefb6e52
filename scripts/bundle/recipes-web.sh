# shellcheck shell=bash disable=SC2154
# What takes the place of a recipe in recipes.sh for the web, where each visitor fetches every byte.
# Tables of checksums and cosines do not compress, so they are made when first needed.

build_zlib() {
  licence zlib LICENSE
  from_files z "-Os -DHAVE_UNISTD_H -DDYNAMIC_CRC_TABLE" ./*.c
  headers . zlib.h zconf.h
  module zlib 1.3.1 -lz
}

build_deflate() {
  licence libdeflate COPYING
  cat >lib/crc32.c <<-END
	#include <zlib.h>
	unsigned libdeflate_crc32(unsigned crc, const void* at, size_t n) { return crc32_z(crc, at, n); }
	END
  from_files deflate -I. lib/*.c
  headers . libdeflate.h
  module libdeflate 1.14 "-ldeflate -lz"
}

# It is given no chunk that describes colours, and only unpacks pixels.
build_png() {
  licence libpng LICENSE
  local kept='16BIT|BENIGN_(READ_)?ERRORS|EASY_ACCESS|ERROR_TEXT|FIXED_POINT|POINTER_INDEXING|READ'
  kept+='|READ_(16BIT|EXPAND|FILLER|GRAY_TO_RGB|INTERLACING|INT_FUNCTIONS|OPT_PLTE|PACK|SWAP|tRNS)'
  kept+='|READ_(STRIP_16_TO_8|TRANSFORMS|USER_TRANSFORM)|SEQUENTIAL_READ|SETJMP|SET_OPTION|tRNS'
  kept+='|(SET_)?USER_LIMITS|USER_TRANSFORM_PTR|WARNINGS'
  sed -E "/PNG_($kept)_SUPPORTED/b; /_SUPPORTED/d" scripts/pnglibconf.h.prebuilt >pnglibconf.h
  from_files png -Os png{,error,get,mem,read,rio,rtran,rutil,set,trans}.c
  headers . png.h pngconf.h pnglibconf.h
  module libpng 1.6.48 "-lpng -lz"
}

# Only the decoder, at full size and with its exact transform. jpeg_simd.c has its vector loops.
build_jpeg() {
  licence "libjpeg-turbo. This software is based in part on the work of the Independent JPEG Group." \
    LICENSE.md README.ijg
  sed -E 's/@JPEG_LIB_VERSION@/62/; s/@VERSION@/2.1.5/; s/@LIBJPEG_TURBO_VERSION_NUMBER@/2001005/
    s/@BITS_IN_JSAMPLE@/8/; /RIGHT_SHIFT_IS_UNSIGNED|C_ARITH/d; s/cmakedefine/define/' \
    jconfig.h.in >jconfig.h
  sed 's/@INLINE@/inline/; s/@SIZE_T@/4/; /cmakedefine/d' jconfigint.h.in >jconfigint.h
  cp jversion.h.in jversion.h
  cp "${sources%/*}/jpeg_simd.c" .
  sed -i -E '/^#define (DCT_IFAST|DCT_FLOAT|IDCT_SCALING|QUANT_.PASS)_SUPPORTED/d' jmorecfg.h
  sed -i -E 's/jsimd_can_(idct_islow|ycc_rgb|h2v2_(merged|fancy)_upsample)\(\)/1/
    s/jsimd_can_\w+\(\)/0/' jd*.c
  sed -i -zE 's/(JMESSAGE\(JTRC_\w+,)\s*"[^"]*"/\1 ""/g' jerror.h # it never traces
  # It takes Huffman codes from 64 bits at a time only where it knows that to be quick.
  sed -i 's/defined(__x86_64__) && defined(__ILP32__)/defined(__wasm__)/' jdhuff.[ch]
  from_files jpeg "-I. -msse2" jpeg_simd.c jd{coefct,huff,phuff}.c
  add_files jpeg "-I. -Os" jd{apistd,arith,color,mainct,merge,sample}.c jutils.c
  add_files jpeg "-I. -Oz -DNO_GETENV -include errno.h" j{aricom,comapi,error,memmgr,memnobs}.c \
    jd{apimin,atasrc,dctmgr,icc,input,marker,master,postct}.c
  headers . j{config,error,morecfg,peglib}.h
  module libjpeg 2.1.5 -ljpeg
}

# Only the types of tag that a transform reads. We write curves and matrices, but no tables.
build_lcms() {
  licence "Little CMS" COPYING
  sed -i -E '/^\{TYPE_HANDLER\(/{ /, +(Chromaticity|S15Fixed16|(Parametric)?Curve|MLU|XYZ)\)/b
    s/TYPE_HANDLER\((\w+), +(LUT\w+|MPE)\)/{\1, READ_FN(\2), 0, DUP_FN(\2), FREE_FN(\2)}/
    s/TYPE_HANDLER\([^)]*\)/{0}/ }' src/cmstypes.c
  # Nor do we have pixels in these layouts.
  sed -i -zE 's/\{[^{};]*, +(Unroll|Pack)\w*(Swap|Reverse|Planar|Premul|LabV2|XYZ|[126]Byte|[26]Word)\w* *\},?//g' \
    src/cmspack.c
  from_files lcms2 "-Oz -Iinclude -DCMS_NO_PTHREADS -DCMS_NO_HALF_SUPPORT" src/*.c
  headers . include/*.h
  module lcms2 2.14 -llcms2
}

build_fmt() {
  licence "{fmt}" LICENSE.rst
  CXXFLAGS+=" -Oz -DFMT_STATIC_THOUSANDS_SEPARATOR=44 -DFMT_USE_LONG_DOUBLE=0"
  with_cmake -DFMT_DOC=OFF -DFMT_TEST=OFF -DFMT_OS=OFF
}

# We take outlines unhinted and by number, from the TrueType and OpenType that HarfBuzz shapes.
build_freetype() {
  licence "FreeType. Portions of this software are copyright © 2022 The FreeType Project
(www.freetype.org). All rights reserved." docs/FTL.TXT
  local config=include/freetype/config
  sed -i -E '/tt_driver|cff_driver|psaux_module|psnames_module|sfnt_module|smooth_renderer/!d' \
    $config/ftmodule.h
  sed -i -E '/^#define FT_CONFIG_OPTION_(USE_|ADOBE_GLYPH|MAC_FONTS|INCREMENTAL|SVG|ENVIRONMENT)/d
    /^#define TT_CONFIG_(CMAP_FORMAT|OPTION_(BDF|BYTECODE|SUBPIXEL))/d' $config/ftoption.h
  sed -i -E 's/^    (&(ps|t1|afm)_\w+_funcs|t1_decrypt|t1_make_subfont|.*&t1_cmap_classes),/0,/' \
    src/psaux/psauxmod.c
  CFLAGS+=" -Iinclude -DFT2_BUILD_LIBRARY -DFT_CONFIG_OPTION_USE_PNG"
  CFLAGS+=" -DFT_CONFIG_OPTION_DISABLE_STREAM_SUPPORT"
  from_files freetype -Oz src/base/ft{base,bitmap,debug,init,mm,system}.c \
    src/{cff/cff,psaux/psaux,psnames/psnames,sfnt/sfnt,truetype/truetype}.c
  add_files freetype -O2 src/smooth/smooth.c
  cp -r include/. "$prefix/include/freetype2"
  module freetype2 24.3.18 "-lfreetype -lpng -lz" "-I$prefix/include/freetype2"
}

# All of shaping, with variations. It leaves out drawing, names, files and the like.
build_harfbuzz() {
  licence HarfBuzz COPYING
  local unused=(ATEXIT BUFFER_{MESSAGE,SERIALIZE,VERIFY} DRAW GETENV HINTING MATH META MMAP MT NAME
    LAYOUT_{COLLECT_GLYPHS,UNUSED} OPEN OT_FONT_GLYPH_NAMES SETLOCALE VERTICAL FALLBACK_SHAPE)
  from_files harfbuzz "-Oz -fno-exceptions -fno-rtti -fno-threadsafe-statics ${unused[*]/#/-DHB_NO_}" \
    src/harfbuzz.cc
  headers harfbuzz src/hb*.h
  module harfbuzz 6.0.0 -lharfbuzz "-I$prefix/include/harfbuzz"
}

build_ogg() {
  licence libogg COPYING
  sed -i 's/^#if 0/#if 1/; /crctable.h"/d
    s/^static void _ogg_crc_init/static ogg_uint32_t crc_lookup[8][256]; [[gnu::constructor]] &/' \
    src/framing.c
  sed -E 's/@INCLUDE\w+@/1/; s/@SIZE([0-9]+)@/int\1_t/; s/@USIZE([0-9]+)@/uint\1_t/' \
    include/ogg/config_types.h.in >include/ogg/config_types.h
  from_files ogg "-Os -Iinclude" src/*.c
  headers ogg include/ogg/*.h
  module ogg 1.3.5 -logg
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

# Its tables of functions would bring the encoder too.
build_vorbis() {
  licence libvorbis COPYING
  sed -i -E 's/&(mapping0|floor1|res[012])_(pack|forward|class),/0,/g' lib/{mapping0,floor1,res0}.c
  sed -i 's/if(encp){/if(0){/' lib/block.c
  cat >lib/window.c <<-END
	#include <math.h>
	const float* _vorbis_window_get(int order) {
	  static float slopes[8192];
	  const int n = 32 << order;
	  float* slope = slopes + n;
	  if (slope[0] == 0)
	    for (int i = 0; i < n; ++i) slope[i] = sin(M_PI_2 * pow(sin(M_PI_2 * (i + 0.5) / n), 2));
	  return slope;
	}
	END
  from_files vorbis "-Os -Iinclude" lib/{block,codebook,floor1,mapping0,mdct,res0}.c
  add_files vorbis "-Oz -Iinclude" \
    lib/{bitrate,envelope,floor0,info,lpc,lsp,psy,registry,sharedbook,smallft,synthesis,window}.c
  headers vorbis include/vorbis/codec.h
  module vorbis 1.3.7 "-lvorbis -logg"
}

# We never ask it for a whole file's MD5.
build_flac() {
  licence libFLAC COPYING.Xiph
  sed -i -E 's/FLAC__MD5(Init|Final)\(.*\);/;/; s/!FLAC__MD5Accumulate\(.*\)\)/0)/' \
    src/libFLAC/stream_decoder.c
  printf '#define %s\n' 'PACKAGE_VERSION "1.4.2"' 'FLAC__HAS_OGG 0' HAVE_{LROUND,STDINT_H,FSEEKO} >config.h
  CFLAGS+=" -I. -Iinclude -Isrc/libFLAC/include -DHAVE_CONFIG_H"
  from_files FLAC -Os src/libFLAC/{bitreader,crc,fixed,lpc}.c
  add_files FLAC -Oz src/libFLAC/{bitmath,cpu,format,memory,stream_decoder}.c
  headers FLAC include/FLAC/*.h
  module flac 1.4.2 -lFLAC -DFLAC__NO_DLL
}
