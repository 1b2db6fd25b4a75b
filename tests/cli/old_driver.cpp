extern "C" int cuDriverGetVersion(int* version) {
  *version = 11'040;
  return 0;
}
